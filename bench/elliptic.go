//go:build linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/assay-btc/assay/services/trainer/elliptic"
	"github.com/assay-btc/assay/services/trainer/elliptic/elliptictest"
)

// The size of the real data set.
const ellipticRowCount, ellipticEdgeCount = 203_769, 234_355

func benchElliptic(l *lab) error {
	if err := l.loadElliptic(); err != nil {
		return err
	}
	for _, txs := range l.sizes {
		if err := l.matchElliptic(txs); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) loadElliptic() error {
	dir, err := os.MkdirTemp(l.own, "elliptic-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	size, err := writeEllipticNoise(dir, l.seed)
	if err != nil {
		return err
	}
	var loads, hashes []time.Duration
	for range l.runs {
		runtime.GC()
		began := time.Now()
		set, err := elliptic.Load(context.Background(), dir)
		if err != nil {
			return err
		}
		if set.X.Rows != ellipticRowCount {
			return fmt.Errorf("%d rows were loaded", set.X.Rows)
		}
		loaded := time.Now()
		if _, err := elliptic.Fingerprint(dir); err != nil {
			return err
		}
		loads, hashes = append(loads, loaded.Sub(began)), append(hashes, time.Since(loaded))
	}
	fmt.Printf("\nElliptic's three files, with %d rows of random numbers in %d MB, from the page cache\n", ellipticRowCount, size/1e6)
	fmt.Printf("  load          %.2f s\n  fingerprint   %.2f s\n", median(loads).Seconds(), median(hashes).Seconds())
	return nil
}

// writeEllipticNoise writes files of the real ones' size, with 17 digits a value.
func writeEllipticNoise(dir string, seed uint64) (size int, err error) {
	file, err := os.Create(filepath.Join(dir, elliptic.FeaturesFile))
	if err != nil {
		return 0, err
	}
	random, w := rand.New(rand.NewPCG(seed, 0)), bufio.NewWriterSize(file, 1<<20)
	classes, edges := []byte("txId,class\n"), []byte("txId1,txId2\n")
	const firstID = 230_000_000
	var line []byte
	for row := range ellipticRowCount {
		line = fmt.Appendf(line[:0], "%d,%d", firstID+row, 1+row*49/ellipticRowCount)
		for range elliptic.Width - 1 {
			line = strconv.AppendFloat(append(line, ','), 0.3*random.NormFloat64()-0.15, 'g', 17, 64)
		}
		n, _ := w.Write(append(line, '\n')) // Flush reports a failure
		size += n
		classes = fmt.Appendf(classes, "%d,%s\n", firstID+row, []string{"1", "2", "unknown", "unknown"}[random.IntN(4)])
	}
	for range ellipticEdgeCount {
		edges = fmt.Appendf(edges, "%d,%d\n", firstID+random.IntN(ellipticRowCount), firstID+random.IntN(ellipticRowCount))
	}
	return size, errors.Join(w.Flush(), file.Sync(), file.Close(),
		os.WriteFile(filepath.Join(dir, elliptic.ClassesFile), classes, 0o600), os.WriteFile(filepath.Join(dir, elliptic.EdgesFile), edges, 0o600))
}

// anonymised gives a chain's store, and the folder of its rows in Elliptic's form.
func (l *lab) anonymised(txs int64) (data, dir string, err error) {
	c, err := l.chain(txs)
	if err != nil {
		return "", "", err
	}
	if data, err = l.scanned(c); err != nil {
		return "", "", err
	}
	dir = filepath.Join(l.own, fmt.Sprint("anonymised-", txs))
	return data, dir, elliptictest.Write(c.path, dir, l.seed)
}

// matchElliptic anonymises a tenth of the size, since every row's columns are held in memory.
func (l *lab) matchElliptic(txs int64) error {
	txs = max(txs/10, 20_000)
	data, dir, err := l.anonymised(txs)
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	txids, err := elliptic.Matches(filepath.Join(dir, elliptictest.TruthFile))
	if err != nil {
		return err
	}
	m, err := l.assay("--data", data, "elliptic", "match", dir, "--json")
	if err != nil {
		return err
	}
	matched, wrong := 0, 0
	for line := range bytes.Lines(m.stdout) {
		var found struct {
			ID   uint64
			Txid string
		}
		if err := json.Unmarshal(line, &found); err != nil {
			return err
		}
		if matched++; txids[found.ID].String() != found.Txid {
			wrong++
		}
	}
	fmt.Printf("\nelliptic match of %d rows, anonymised from %d simulated transactions\n", len(txids), txs)
	fmt.Printf("  matched       %d (%.2f%%), %d of them wrong\n", matched, 100*float64(matched)/float64(len(txids)), wrong)
	fmt.Printf("  whole process %.2f s, %.2f s of CPU, %d MB\n", m.wall.Seconds(), m.cpu.Seconds(), m.anonymous/1e6)
	return nil
}
