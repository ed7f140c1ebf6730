//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/simulate"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

// The public TagPacks have about this many Bitcoin tags, most in a few large packs.
const labelTags, labelPacks = 213_000, 6

func benchLabels(l *lab) error {
	for _, txs := range l.sizes {
		c, err := l.chain(txs)
		if err != nil {
			return err
		}
		if err := l.measureLabels(c); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) measureLabels(c *chain) error {
	data, packs := filepath.Join(l.dir, "labels-data"), filepath.Join(l.dir, "labels-packs")
	defer os.RemoveAll(data)
	defer os.RemoveAll(packs)
	tagged, exchange, err := writeTagPacks(c, packs)
	if err != nil {
		return err
	}
	start := time.Now()
	for _, address := range tagged {
		if _, err := labels.ParseSubject(address); err != nil {
			return err
		}
	}
	floor := time.Since(start)
	// timed runs a command several times, each after before, and gives the median.
	timed := func(before func() error, args ...string) time.Duration {
		walls := make([]time.Duration, l.runs)
		for i := 0; i < l.runs && err == nil; i++ {
			if err = before(); err == nil {
				var m measured
				m, err = l.assay(append([]string{"--data", data, "--json"}, args...)...)
				walls[i] = m.wall
			}
		}
		return median(walls)
	}
	nothing, fresh := func() error { return nil }, func() error { return os.RemoveAll(data) }
	importing := timed(fresh, "labels", "import", packs)
	again := timed(nothing, "labels", "import", packs)
	scan := func() error {
		_, err := l.assay("--data", data, "scan", c.path)
		return err
	}
	if err == nil {
		err = fresh()
	}
	if err == nil {
		err = scan()
	}
	last := tagged[len(tagged)-1]
	bare, bareExchange := timed(nothing, "address", last), timed(nothing, "address", exchange)
	if err == nil {
		_, err = l.assay("--data", data, "labels", "import", packs)
	}
	with, withExchange := timed(nothing, "address", last), timed(nothing, "address", exchange)
	if err != nil {
		return err
	}
	fmt.Printf("\n%d tags in %d TagPacks, all on a chain of %d transactions\n", len(tagged), labelPacks, c.txs)
	fmt.Printf("  decoding the addresses  %.2f s on one core\n", floor.Seconds())
	fmt.Printf("  assay labels import     %.2f s: %.1f times that; again, %.2f s\n", importing.Seconds(), ratio(importing, floor), again.Seconds())
	fmt.Printf("  assay address           %.3f s: %.1f times its time with no labels\n", with.Seconds(), ratio(with, bare))
	fmt.Printf("  the same, an exchange's %.3f s: %.1f times\n", withExchange.Seconds(), ratio(withExchange, bareExchange))
	sample := []string{exchange}
	for i := 0; i < len(tagged); i += 100 {
		sample = append(sample, tagged[i])
	}
	p50, p99, err := l.servedLabelLookUps(data, sample)
	if err == nil {
		fmt.Printf("  served over REST        median %.2f ms, p99 %.2f ms\n", 1e3*p50.Seconds(), 1e3*p99.Seconds())
	}
	return err
}

// writeTagPacks tags addresses from all along a chain. It also gives an exchange's address.
func writeTagPacks(c *chain, dir string) (tagged []string, exchange string, err error) {
	t, err := simulate.ReadTruth(c.path)
	if err != nil {
		return nil, "", err
	}
	var packs [labelPacks]bytes.Buffer
	for i := range packs {
		fmt.Fprintf(&packs[i], "title: Simulated\ncurrency: BTC\nconfidence: forensic\ncategory: %s\ntags:\n", []string{"exchange", "scam"}[i%2])
	}
	step, n := max(t.Totals.Addresses/labelTags, 1), int64(0)
	err = t.EachHolding(func(h truth.Holding) error {
		if exchange == "" && t.Owner(h.Owner).Category == truth.Exchange {
			exchange = h.Address()
		}
		if n++; n%step != 0 || len(tagged) == labelTags {
			return nil
		}
		if address := h.Address(); address != "" {
			pack := len(tagged) % labelPacks
			tagged = append(tagged, address)
			fmt.Fprintf(&packs[pack], "- address: %s\n  label: Simulated %d\n  is_cluster_definer: %t\n", address, h.Owner%500, pack%2 == 0)
		}
		return nil
	})
	if err == nil {
		err = os.MkdirAll(dir, 0o750)
	}
	for i := 0; i < labelPacks && err == nil; i++ {
		err = os.WriteFile(filepath.Join(dir, fmt.Sprintf("pack-%d.yaml", i)), packs[i].Bytes(), 0o600)
	}
	return tagged, exchange, err
}
