//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// networkRun is a training run's epochs, and its process's peak resident memory.
type networkRun struct {
	Epochs []time.Duration
	Memory int64
}

// epoch leaves out the first, which allocates.
func (r networkRun) epoch() time.Duration { return median(r.Epochs[1:]) }

func benchNetworks(l *lab) error {
	p, path, epochs := ellipticSized(l.seed), filepath.Join(l.own, "networks.safetensors"), l.runs+1
	var pairs []int32
	for _, e := range p.Graph.Edges {
		pairs = append(pairs, e.From, e.To)
	}
	file := weights.Tensors{"x": weights.Floats(p.X.Data, p.X.Rows, p.X.Cols), "y": weights.Ints(p.Y), "edges": weights.Ints(pairs, len(pairs)/2, 2)}
	if err := os.WriteFile(path, file.Encode(nil), 0o600); err != nil {
		return err
	}
	fmt.Printf("\nAn epoch on a random graph of %d nodes, %d edges and %d features, beside PyTorch Geometric\n", p.X.Rows, len(p.Graph.Edges), p.X.Cols)
	for _, kind := range []string{nets.GCN, nets.GAT} {
		for _, threads := range []int{1, 2} {
			ours, err := trainNetwork(kind, p, threads, epochs)
			if err != nil {
				return err
			}
			// Keeping freed memory makes the peer faster, and returning it makes it smaller.
			tuned, err := l.peerNetwork(kind, path, threads, epochs, "MALLOC_MMAP_MAX_=0", "MALLOC_TRIM_THRESHOLD_=17179869184")
			if err != nil {
				return err
			}
			plain, err := l.peerNetwork(kind, path, threads, 2)
			if err != nil {
				return err
			}
			peer, memory := min(tuned.epoch(), plain.epoch()), min(tuned.Memory, plain.Memory)
			fmt.Printf("%s, threads %d: %.3f s against %.3f s, %.1f times as fast; %d MB against %d MB (%d tuned), %.2f of the memory\n",
				kind, threads, ours.epoch().Seconds(), peer.Seconds(), ratio(peer, ours.epoch()),
				ours.Memory/1e6, memory/1e6, tuned.Memory/1e6, ratio(ours.Memory, memory))
		}
	}
	return nil
}

// ellipticSized has Elliptic's counts, and like it has no edge between time steps.
func ellipticSized(seed uint64) learn.Problem {
	const nodes, edges, features, step = 203_769, 234_355, 169, 203_769/49 + 1
	r := rand.New(rand.NewPCG(seed, 0))
	p := learn.Problem{X: dataset.NewMatrix(nodes, features), Y: make([]int32, nodes), Classes: 2}
	for i := range p.X.Data {
		p.X.Data[i] = float32(r.NormFloat64())
	}
	for i := range p.Y {
		if p.Y[i] = dataset.Unlabelled; r.Float64() < 0.23 {
			p.Y[i] = r.Int32N(10) / 9
		}
	}
	for seen := map[dataset.Edge]bool{}; len(seen) < edges; {
		to := r.Int32N(nodes)
		if e := (dataset.Edge{From: to - to%step + r.Int32N(to%step+1), To: to}); e.From != to && !seen[e] {
			seen[e], p.Graph.Edges = true, append(p.Graph.Edges, e)
		}
	}
	return p
}

func trainNetwork(kind string, p learn.Problem, threads, epochs int) (r networkRun, err error) {
	debug.FreeOSMemory()
	const resetPeak = "5"
	if err := os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0); err != nil {
		return r, err
	}
	s, last := nets.Defaults(kind), time.Now()
	s.Epochs = epochs
	if _, err := nets.Train(context.Background(), kind, p, s, learn.Run{Threads: threads, Step: func(int, int, func() []byte) error {
		r.Epochs, last = append(r.Epochs, time.Since(last)), time.Now()
		return nil
	}}); err != nil {
		return r, err
	}
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return r, err
	}
	kib, err := strconv.ParseInt(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 10, 64)
	r.Memory = kib << 10
	return r, err
}

func (l *lab) peerNetwork(kind, path string, threads, epochs int, environment ...string) (r networkRun, err error) {
	out, err := l.python("networks.py", append(environment, kind, strconv.Itoa(threads), strconv.Itoa(epochs), path)...)
	if err == nil {
		err = json.Unmarshal(out, &r)
	}
	return r, err
}
