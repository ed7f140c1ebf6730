//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// benchNetworkStudy times `study network` with its defaults, and its growth from the first size of chain.
func benchNetworkStudy(l *lab) error {
	var baseTime, baseMemory float64
	for i, txs := range l.sizes {
		c, err := l.chain(txs)
		if err != nil {
			return err
		}
		wall, memory, err := l.measureNetworkStudy(c)
		if err != nil {
			return err
		}
		eachTime, eachMemory := wall.Seconds()/float64(c.txs), float64(memory)/float64(c.txs)
		if i == 0 {
			baseTime, baseMemory = eachTime, eachMemory
		} else {
			fmt.Printf("  a transaction takes %.2f times the time and %.2f times the memory of one in the first chain\n", eachTime/baseTime, eachMemory/baseMemory)
		}
	}
	return nil
}

func (l *lab) measureNetworkStudy(c *chain) (wall time.Duration, anonymous int64, err error) {
	data := filepath.Join(l.own, "data")
	defer os.RemoveAll(data)
	scan, err := l.assay("--data", data, "scan", c.path)
	if err != nil {
		return 0, 0, err
	}
	var walls, cpus []time.Duration
	for range l.runs {
		m, err := l.assay("--data", data, "study", "network")
		if err != nil {
			return 0, 0, err
		}
		walls, cpus, anonymous = append(walls, m.wall), append(cpus, m.cpu), max(anonymous, m.anonymous)
	}
	fmt.Printf("\nstudy network of %d simulated transactions\n  %.2f s (%.1f s of CPU): %.1f times their scan; %d MiB of anonymous memory, %d bytes a transaction\n",
		c.txs, median(walls).Seconds(), median(cpus).Seconds(), ratio(median(walls), scan.wall), anonymous>>20, anonymous/c.txs)
	return median(walls), anonymous, nil
}
