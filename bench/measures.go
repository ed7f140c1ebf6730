//go:build linux

package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/assay-btc/assay/internal/measure"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// edgesPerNode is the density of the made-up graphs, which have half as many
// nodes as -transactions says.
const edgesPerNode = 4

// timedMeasure is one program's run on a graph that it has in memory.
type timedMeasure struct {
	Name                     string
	Seconds, CPU, Modularity float64
	Stopped                  bool // before it finished
}

// benchMeasures times Louvain beside igraph and NetworKit.
func benchMeasures(l *lab) error {
	for _, size := range l.sizes {
		for _, kind := range []struct {
			name string
			from func(random *rand.Rand, node, nodes int) int
		}{{"spends of all ages", spendOfAnyAge}, {"planted groups and hubs", plantedNeighbour}} {
			nodes := int(size / 2)
			edges := madeUpEdges(l.seed, nodes, kind.from)
			fmt.Printf("\nLouvain on a made-up graph (%s) of %d nodes and %d edges, %d threads\n", kind.name, nodes, len(edges), runtime.GOMAXPROCS(0))
			if err := l.compareLouvain(nodes, edges); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *lab) compareLouvain(nodes int, edges []dataset.Edge) error {
	began := time.Now()
	g := measure.FromEdges(nodes, edges)
	fmt.Printf("  the arrays take %.2f s to build, which no time below includes\n", time.Since(began).Seconds())
	var times, cpus []time.Duration
	ours := timedMeasure{Name: "Assay"}
	for range l.runs {
		var err error
		began, used := time.Now(), processCPU()
		if _, ours.Modularity, err = measure.Louvain(context.Background(), g, l.seed); err != nil {
			return err
		}
		times, cpus = append(times, time.Since(began)), append(cpus, processCPU()-used)
	}
	ours.Seconds, ours.CPU = median(times).Seconds(), median(cpus).Seconds()

	path := filepath.Join(l.own, "edges")
	data, err := binary.Append(nil, binary.LittleEndian, edges)
	if err == nil {
		err = os.WriteFile(path, data, 0o600)
	}
	if err == nil {
		data, err = l.python("measures.py", path, fmt.Sprint(nodes), fmt.Sprint(runtime.GOMAXPROCS(0)))
	}
	var peers []timedMeasure
	if err == nil {
		err = json.Unmarshal(data, &peers)
	}
	if err != nil {
		return err
	}
	for _, m := range append([]timedMeasure{ours}, peers...) {
		result := fmt.Sprintf("%.2f s of CPU, modularity %.4f", m.CPU, m.Modularity)
		if m.Stopped {
			result = "stopped unfinished"
		}
		fmt.Printf("  %-10s %7.2f s, %5.1f times Assay's; %s\n", m.Name, m.Seconds, m.Seconds/ours.Seconds, result)
	}
	return nil
}

func processCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// madeUpEdges has no loop, and joins no two nodes twice.
func madeUpEdges(seed uint64, nodes int, from func(random *rand.Rand, node, nodes int) int) []dataset.Edge {
	random := rand.New(rand.NewPCG(seed, 0))
	pairs := make([]uint64, 0, nodes*edgesPerNode)
	for len(pairs) < cap(pairs) {
		for len(pairs) < cap(pairs) {
			v := random.IntN(nodes)
			if u := from(random, v, nodes); u != v && u >= 0 && u < nodes {
				pairs = append(pairs, uint64(max(u, v))<<32|uint64(min(u, v)))
			}
		}
		slices.Sort(pairs)
		pairs = slices.Compact(pairs)
	}
	edges := make([]dataset.Edge, len(pairs))
	for i, pair := range pairs {
		edges[i] = dataset.Edge{From: int32(uint32(pair)), To: int32(pair >> 32)}
	}
	return edges
}

// logUniform is from 1 to n, and as likely to lie in any power of ten.
func logUniform(random *rand.Rand, n int) int { return int(math.Pow(float64(n), random.Float64())) }

func spendOfAnyAge(random *rand.Rand, node, nodes int) int { return node - logUniform(random, nodes) }

// plantedNeighbour keeps three edges in four within a group of about 200, whose
// members are scattered. The rest lead to nodes of very unequal degree.
func plantedNeighbour(random *rand.Rand, node, nodes int) int {
	if random.IntN(4) == 0 {
		return int(float64(nodes) * math.Pow(random.Float64(), 3))
	}
	const members = 200
	groups := nodes/members + 1
	return node%groups + groups*random.IntN(members)
}
