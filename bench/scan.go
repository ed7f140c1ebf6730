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

// heldBack blocks are left out of the timed scan, and then added one by one.
// Two layers on the first are too few for a compaction.
const heldBack = 2

type scanFigures struct {
	floor, wall, cpu, oneBlock, lookUp time.Duration
	log                                []byte // of the last run
	anonymous, store, shuffled         int64
	Transactions, Addresses            int64
}

func benchScan(l *lab) error {
	var base scanFigures
	for i, txs := range l.sizes {
		c, err := l.chain(txs)
		if err != nil {
			return err
		}
		f, err := l.measureScan(c)
		if err != nil {
			return err
		}
		fmt.Printf("\nscan of %d transactions, %.1f GB\n", f.Transactions, float64(c.bytes)/1e9)
		fmt.Printf("  hashing floor       %.2f s\n", f.floor.Seconds())
		fmt.Printf("  whole process       %.2f s (%.1f s of CPU): %.2f times the floor\n", f.wall.Seconds(), f.cpu.Seconds(), ratio(f.wall, f.floor))
		if err := printStages(f.log, f.Transactions); err != nil {
			return err
		}
		fmt.Printf("  shuffle files       %d bytes a transaction\n", f.shuffled/f.Transactions)
		fmt.Printf("  anonymous memory    %d MiB at the peak\n", f.anonymous>>20)
		fmt.Printf("  store               %.1f%% of the blk files, %d bytes a transaction\n", 100*ratio(f.store, c.bytes), f.store/f.Transactions)
		fmt.Printf("  adding one block    %.3f s\n  assay tx            %.3f s\n", f.oneBlock.Seconds(), f.lookUp.Seconds())
		if i == 0 {
			base = f
			continue
		}
		fmt.Printf("  against %d transactions:\n", base.Transactions)
		fmt.Printf("    time a transaction  %.2f times\n", ratio(f.wall, base.wall)/ratio(f.Transactions, base.Transactions))
		fmt.Printf("    adding one block    %.2f times\n", ratio(f.oneBlock, base.oneBlock))
		fmt.Printf("    memory              %+.1f bytes an address\n", ratio(f.anonymous-base.anonymous, f.Addresses-base.Addresses))
	}
	return nil
}

func (l *lab) measureScan(c *chain) (f scanFigures, err error) {
	data := filepath.Join(l.dir, "data")
	defer os.RemoveAll(data)
	tip := c.Blocks[len(c.Blocks)-1].Height
	scanTo := func(height int64) (measured, error) {
		if err := l.settle(c); err != nil {
			return measured{}, err
		}
		return l.assay("--data", data, "--json", "-v", "scan", c.path, "--to", fmt.Sprint(height))
	}
	var floors, walls, cpus, blocks, lookUps []time.Duration
	for range l.runs {
		if err := errors.Join(os.RemoveAll(data), l.settle(c)); err != nil {
			return f, err
		}
		took, err := floor(c)
		if err != nil {
			return f, err
		}
		scan, err := scanTo(tip - heldBack)
		if err = errors.Join(err, scan.decode(&f)); err != nil {
			return f, err
		}
		f.log, f.shuffled = scan.stderr, scan.written
		floors, walls, cpus = append(floors, took), append(walls, scan.wall), append(cpus, scan.cpu)
		f.anonymous, f.store = max(f.anonymous, scan.anonymous), disk.Used(data)
		for height := tip - heldBack + 1; height <= tip; height++ {
			added, err := scanTo(height)
			if err != nil {
				return f, err
			}
			lookUp, err := l.timeLookUp(data, height/2)
			if err != nil {
				return f, err
			}
			blocks, lookUps = append(blocks, added.wall), append(lookUps, lookUp)
		}
	}
	f.floor, f.wall, f.cpu, f.oneBlock, f.lookUp = median(floors), median(walls), median(cpus), median(blocks), median(lookUps)
	return f, nil
}

func (l *lab) timeLookUp(data string, height int64) (time.Duration, error) {
	var block struct{ Txids []string }
	m, err := l.assay("--data", data, "--json", "block", fmt.Sprint(height))
	if err = errors.Join(err, m.decode(&block)); err != nil {
		return 0, err
	}
	m, err = l.assay("--data", data, "tx", block.Txids[len(block.Txids)/2])
	return m.wall, err
}
