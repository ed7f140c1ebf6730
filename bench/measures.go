//go:build linux

package main

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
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

// timedMeasure is one program's run on a graph that it has in memory.
type timedMeasure struct {
	Name                     string
	Seconds, CPU, Modularity float64
	// Difference is from Assay's result, summed over the nodes.
	Difference float64
	Stopped    bool // before it finished
}

// A peer's result must be this near to Assay's. Counts so have to be equal.
const (
	sameResult     = 1e-4
	sameModularity = 0.01
)

// benchMeasures times PageRank, k-core, triangles and Louvain beside igraph and NetworKit.
func benchMeasures(l *lab) error {
	for _, size := range l.sizes {
		for _, kind := range []struct {
			name   string
			from   func(random *rand.Rand, node, nodes int) int
			cycles bool
		}{{"spends of all ages", spendOfAnyAge, false}, {"planted groups and hubs, with cycles", plantedNeighbour, true}} {
			nodes := int(size / 2)
			edges := madeUpEdges(l.seed, nodes, kind.from)
			if kind.cycles {
				turnHalf(l.seed, edges)
			}
			fmt.Printf("\nA made-up graph (%s) of %d nodes and %d edges, %d threads\n", kind.name, nodes, len(edges), runtime.GOMAXPROCS(0))
			if err := l.compareMeasures(nodes, edges); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *lab) compareMeasures(nodes int, edges []dataset.Edge) (err error) {
	began, ctx := time.Now(), context.Background()
	g := measure.Simple(nodes, edges)
	fmt.Printf("  the arrays take %.2f s to build; no time below includes building a graph\n", time.Since(began).Seconds())
	var rank []float32
	var cores []int32
	var triangles []int64
	var modularity float64
	measures := []struct {
		name string
		run  func()
		ours timedMeasure
	}{
		{name: "PageRank", run: func() { rank, _, err = measure.PageRank(ctx, g) }},
		{name: "k-core", run: func() { cores = measure.Cores(g) }},
		{name: "triangles", run: func() { triangles = measure.Triangles(g) }},
		{name: "Louvain", run: func() { _, modularity, err = measure.Louvain(ctx, g, l.seed) }},
	}
	seconds := map[string]float64{}
	for i, m := range measures {
		var times, cpus []time.Duration
		for range l.runs {
			began, used := time.Now(), processCPU()
			if m.run(); err != nil {
				return err
			}
			times, cpus = append(times, time.Since(began)), append(cpus, processCPU()-used)
		}
		seconds[m.name] = median(times).Seconds()
		measures[i].ours = timedMeasure{Name: "Assay", Seconds: seconds[m.name], CPU: median(cpus).Seconds(), Modularity: modularity}
	}
	peers, err := l.peerMeasures(nodes, seconds, map[string]any{"edges": edges, "PageRank": widened(rank), "k-core": widened(cores), "triangles": widened(triangles)})
	if err != nil {
		return err
	}
	for _, m := range measures {
		err = cmp.Or(err, reportMeasure(m.name, m.ours, peers[m.name]))
	}
	return err
}

func widened[T float32 | int32 | int64](values []T) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}

func (l *lab) peerMeasures(nodes int, seconds map[string]float64, files map[string]any) (peers map[string][]timedMeasure, err error) {
	for name, values := range files {
		data, err := binary.Append(nil, binary.LittleEndian, values)
		if err = cmp.Or(err, os.WriteFile(filepath.Join(l.own, name), data, 0o600)); err != nil {
			return nil, err
		}
	}
	ours, err := json.Marshal(seconds)
	if err != nil {
		return nil, err
	}
	threads := fmt.Sprint(runtime.GOMAXPROCS(0))
	data, err := l.python("measures.py", "OMP_NUM_THREADS="+threads, fmt.Sprint(nodes), threads, string(ours), l.own)
	if err != nil {
		return nil, err
	}
	return peers, json.Unmarshal(data, &peers)
}

// reportMeasure fails if a peer that finished has another result, or a better one.
func reportMeasure(name string, ours timedMeasure, peers []timedMeasure) (err error) {
	best, over := slices.MinFunc(peers, func(a, b timedMeasure) int { return cmp.Compare(a.Seconds, b.Seconds) }), ""
	if best.Stopped {
		over = "over "
	}
	fmt.Printf("  %s: the better peer takes %s%.1f times as long\n", name, over, best.Seconds/ours.Seconds)
	for i, m := range append([]timedMeasure{ours}, peers...) {
		result := fmt.Sprintf("%.2f s of CPU", m.CPU)
		switch {
		case m.Stopped:
			result = "stopped unfinished, so it takes longer"
		case name == "Louvain":
			result += fmt.Sprintf(", modularity %.4f", m.Modularity)
		case i > 0:
			result += fmt.Sprintf(", differs by %.1g over all nodes", m.Difference)
		}
		fmt.Printf("    %-10s %7.3f s; %s\n", m.Name, m.Seconds, result)
		if m.Difference > sameResult || m.Modularity > ours.Modularity+sameModularity {
			err = fmt.Errorf("%s: Assay's result is not that of %s", name, m.Name)
		}
	}
	return err
}

func processCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
