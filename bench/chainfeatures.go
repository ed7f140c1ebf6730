//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/services/trainer/elliptic"
)

// benchChainFeatures shows what chain features add to anonymised rows, on a new
// chain for each run. It times nothing.
func benchChainFeatures(l *lab) error {
	txs := max(l.sizes[0]/40, 20_000)
	fmt.Printf("\nIllicit F1 without and with chain features, on rows anonymised from %d simulated transactions, split by time.\n", txs)
	fmt.Println("Thieves and custodial mixers are the illicit class there, which favours those features.")
	for run := range l.runs {
		seeded := *l
		seeded.seed, seeded.own = l.seed+uint64(run), filepath.Join(l.own, fmt.Sprint("seed-", run))
		if err := cmp.Or(seeded.compareChainFeatures(txs), os.RemoveAll(seeded.own)); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) compareChainFeatures(txs int64) error {
	data, dir, err := l.anonymised(txs)
	if err != nil {
		return err
	}
	if _, err := l.assay("--data", data, "elliptic", "match", dir); err != nil {
		return err
	}
	for _, kind := range []string{"gbt", "gcn"} {
		for _, more := range [][]string{{"--name", "without"}, {"--name", "with", "--matches", filepath.Join(dir, elliptic.MatchesFile)}} {
			if _, err := l.assay(append([]string{"--data", data, "train", kind, "--elliptic", dir, "--seed", fmt.Sprint(l.seed)}, more...)...); err != nil {
				return err
			}
		}
		var c harness.Comparison
		m, err := l.assay("--data", data, "--json", "models", "compare", "without", "with")
		if err = cmp.Or(err, m.decode(&c)); err != nil {
			return err
		}
		fmt.Printf("  seed %d  %s  %.3f to %.3f on %d rows; right only without %d, only with %d; McNemar's p = %.2g\n",
			l.seed, kind, c.A.IllicitF1, c.B.IllicitF1, c.Rows, c.McNemar.OnlyA, c.McNemar.OnlyB, c.McNemar.P)
	}
	return nil
}
