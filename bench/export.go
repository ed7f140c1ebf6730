//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/assay-btc/assay/internal/disk"
)

// benchExport times whole exports, synced to disk, against the hashing floor.
func benchExport(l *lab) error {
	for _, txs := range l.sizes {
		c, err := l.chain(txs)
		if err != nil {
			return err
		}
		if err := l.measureExports(c); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) measureExports(c *chain) error {
	data, out := filepath.Join(l.own, "data"), filepath.Join(l.own, "export")
	defer os.RemoveAll(data)
	defer os.RemoveAll(out)
	if _, err := l.assay("--data", data, "scan", c.path); err != nil {
		return err
	}
	hashing, err := l.floor(c)
	if err != nil {
		return err
	}
	fmt.Printf("\nexport of %d transactions\n  hashing floor  %6.2f s\n", c.txs, hashing.Seconds())
	for _, format := range []string{"parquet", "csv", "bitcoingraph"} {
		var walls, cpus []time.Duration
		var anonymous int64
		for range l.runs {
			if err := errors.Join(os.RemoveAll(out), l.settle(c)); err != nil {
				return err
			}
			m, err := l.assay("--data", data, "export", format, "--out", out)
			if err != nil {
				return err
			}
			walls, cpus, anonymous = append(walls, m.wall), append(cpus, m.cpu), max(anonymous, m.anonymous)
		}
		fmt.Printf("  %-14s %6.2f s (%.1f s of CPU): %.1f times the floor; %d bytes a transaction; %d MiB of anonymous memory\n",
			format, median(walls).Seconds(), median(cpus).Seconds(), ratio(median(walls), hashing), disk.Used(out)/c.txs, anonymous>>20)
	}
	return nil
}
