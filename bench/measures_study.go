//go:build linux

package main

import (
	"cmp"
	"fmt"
	"time"
)

// benchStudy times `study measures`, table and figures included, at each size of chain.
func benchStudy(l *lab) error {
	type cost struct{ nanoseconds, bytes float64 } // for each node and edge
	base := map[string]cost{}
	for _, txs := range l.sizes {
		c, err := l.chain(txs)
		if err != nil {
			return err
		}
		data, err := l.scanned(c)
		if err != nil {
			return err
		}
		fmt.Printf("\nstudy measures on %d transactions\n", txs)
		for _, of := range []string{"transactions", "entities", "addresses"} {
			var walls []time.Duration
			var m measured
			for range l.runs {
				// The limit is all of the machine's memory, where the default is half.
				if m, err = l.assay("--data", data, "--json", "study", "measures", "--of", of, "--set", "memory_mib=4000000000"); err != nil {
					return err
				}
				walls = append(walls, m.wall)
			}
			var size struct{ Nodes, Edges int64 }
			var stored struct{ ID string }
			listed, err := l.assay("--data", data, "--json", "study", "list")
			if err = cmp.Or(err, listed.decode(&stored), m.decode(&size)); err != nil {
				return err
			}
			if _, err := l.assay("--data", data, "study", "remove", stored.ID); err != nil {
				return err
			}
			parts := float64(size.Nodes + size.Edges)
			now := cost{float64(median(walls)) / parts, float64(m.anonymous) / parts}
			fmt.Printf("  %-12s %9d nodes, %9d edges: %6.2f s (%.1f s of CPU), %5d MiB; %.0f ns and %.0f bytes for each node and edge",
				of, size.Nodes, size.Edges, median(walls).Seconds(), m.cpu.Seconds(), m.anonymous>>20, now.nanoseconds, now.bytes)
			if first, ok := base[of]; ok {
				fmt.Printf(", %.2f and %.2f times those of the first size", now.nanoseconds/first.nanoseconds, now.bytes/first.bytes)
			} else {
				base[of] = now
			}
			fmt.Println()
		}
	}
	return nil
}
