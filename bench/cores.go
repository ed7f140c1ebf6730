//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/services/detector/mixer"
)

const (
	manyCores = 32
	// manyShards is what the manual advises for that many, since each shard has one writer.
	manyShards = 16
	// otherThreads is a guess for Temporal, NATS, the collector and the syncs, which run beside each other.
	otherThreads = 8
	topCosts     = 12

	writers, others = "Badger's writers", "the rest"
)

var typeArguments = regexp.MustCompile(`\[.*\]`)

// hands is the most threads of the stages that are one task.
var hands = map[build.Stage]int{build.Cluster: build.MaxHands, build.Chains: mixer.Hands}

// benchCores profiles a scan, and works out from the samples how far more cores could shorten it.
func benchCores(l *lab) error {
	for _, txs := range l.sizes {
		c, err := l.chain(txs)
		if err != nil {
			return err
		}
		data, file := filepath.Join(l.own, "profiled"), filepath.Join(l.own, "cpu.prof")
		if err := l.settle(c); err != nil {
			return err
		}
		m, err := l.assay("--data", data, "-v", "--cpu-profile", file, "scan", c.path)
		text, unread := os.ReadFile(file)
		if err = errors.Join(err, unread, os.RemoveAll(data)); err != nil {
			return err
		}
		p, err := profile.ParseData(text)
		if err != nil {
			return err
		}
		tasks := map[string]int{string(build.Chains): 1} // it is no task of the queue
		for _, match := range taskDone.FindAllSubmatch(m.stderr, -1) {
			tasks[string(match[2])]++
		}
		fmt.Printf("\nprofile of a scan of %d transactions: %.1f s, with %.2f cores busy\n", txs, m.wall.Seconds(), ratio(m.cpu, m.wall))
		printCores(p, tasks)
	}
	return nil
}

func printCores(p *profile.Profile, tasks map[string]int) {
	all, serial, costs, total := map[string]float64{}, map[string]float64{}, map[string]float64{}, 0.0
	for _, s := range p.Sample {
		seconds, stage := float64(s.Value[1])/1e9, strings.Join(s.Label["stage"], "")
		names := stackOf(s)
		if slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, "(*DB).writeRequests") }) {
			stage = writers
		}
		stage = cmp.Or(stage, others)
		if all[stage], total = all[stage]+seconds, total+seconds; tasks[stage] == 1 && !slices.Contains(s.Label["parallel"], "true") {
			serial[stage] += seconds
		}
		// A copy or a system call counts for whoever made it.
		caller := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "github.com/") })
		costs[filepath.Base(typeArguments.ReplaceAllString(names[max(caller, 0)], ""))] += seconds
	}
	fmt.Printf("  %-18s %8s %8s %6s %12s\n", "", "CPU s", "serial", "tasks", "on 32 cores")
	// The stages of one step run side by side.
	var projected float64
	row := func(stage string, threads int) float64 {
		least := max(all[stage]/float64(min(threads, manyCores)), serial[stage])
		fmt.Printf("  %-18s %8.2f %8.2f %6d %12.2f\n", stage, all[stage], serial[stage], tasks[stage], least)
		return least
	}
	for _, step := range append([][]build.Stage{{build.Plan}}, build.Scan.Steps()...) {
		var longest float64
		for _, stage := range step {
			longest = max(longest, row(string(stage), cmp.Or(hands[stage], tasks[string(stage)], 1)))
		}
		projected += longest
	}
	projected += row(writers, manyShards) + row(others, otherThreads)
	fmt.Printf("  projected from CPU time alone, with %d shards and the rest on %d threads: %.1f times as fast on %d cores as on one\n  top costs:\n", manyShards, otherThreads, total/projected, manyCores)
	for _, name := range slices.SortedFunc(maps.Keys(costs), func(a, b string) int { return cmp.Compare(costs[b], costs[a]) })[:min(topCosts, len(costs))] {
		fmt.Printf("    %4.1f%%  %s\n", 100*costs[name]/total, name)
	}
}

// stackOf names a sample's functions, the innermost first.
func stackOf(s *profile.Sample) (names []string) {
	for _, location := range s.Location {
		for _, line := range location.Line {
			names = append(names, line.Function.Name)
		}
	}
	return append(names, "unknown")
}
