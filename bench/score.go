//go:build linux

package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/assay-btc/assay/e2e/harness"
)

// benchScore times training on a graph, and then features and scores for all of it.
func benchScore(l *lab) error {
	for _, txs := range l.sizes {
		c, err := l.chain(txs)
		if err != nil {
			return err
		}
		data, err := l.scanned(c)
		if err != nil {
			return err
		}
		hashing, err := l.floor(c)
		if err != nil {
			return err
		}
		fmt.Printf("\nmodels on %d transactions; the hashing floor is %.2f s\n", txs, hashing.Seconds())
		m, err := l.assay("--data", data, "--json", "train", "gbt")
		var model harness.Model
		if err = cmp.Or(err, m.decode(&model)); err != nil {
			return err
		}
		fmt.Printf("  train gbt           %6.2f s, %d MiB: %d rows, illicit F1 %.3f\n", m.wall.Seconds(), m.anonymous>>20, model.Data.TrainRows, model.Metrics.IllicitF1)
		var walls []time.Duration
		for range l.runs {
			if m, err = l.assay("--data", data, "predict", "--model", "gbt", "--findings"); err != nil {
				return err
			}
			walls = append(walls, m.wall)
		}
		fmt.Printf("  predict --findings  %6.2f s (%.1f s of CPU), %d MiB: %.1f times the floor\n", median(walls).Seconds(), m.cpu.Seconds(), m.anonymous>>20, ratio(median(walls), hashing))
		var top struct{ ID string }
		m, err = l.assay("--data", data, "--json", "findings", "--kind", "score", "--limit", "1")
		if err = cmp.Or(err, m.decode(&top)); err != nil {
			return err
		}
		if m, err = l.assay("--data", data, "predict", "--model", "gbt", top.ID); err != nil {
			return err
		}
		fmt.Printf("  predict TXID        %6.2f s\n", m.wall.Seconds())
	}
	return nil
}
