//go:build linux

package main

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	relayRecords = 4_000_000
	relaysADay   = 500_000
	relayPeers   = 8
)

// benchRelays imports eight days of a listener's log, and times entity with the records and without.
func benchRelays(l *lab) error {
	for _, txs := range l.sizes {
		if err := l.relays(txs); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) relays(txs int64) error {
	s, err := l.serve(txs)
	if err != nil {
		return err
	}
	log := filepath.Join(l.own, "relays.csv")
	defer os.Remove(log)
	sample, err := s.randomAddresses(1000)
	if err = errors.Join(err, writeRelayLog(s, log), s.stop()); err != nil {
		return err
	}
	fmt.Printf("\n%d first-relay records with random peers, on %d transactions\n", relayRecords, txs)
	if err := l.timeEntities(txs, "without records", sample); err != nil {
		return err
	}
	for _, args := range [][]string{{"import", log}, {"list"}, {"remove", "--all"}} {
		m, err := l.assay(append([]string{"--data", s.data, "observe"}, args...)...)
		fmt.Printf("  observe %-7s %.2f s, %.2f s of CPU, %d MiB\n", args[0], m.wall.Seconds(), m.cpu.Seconds(), m.anonymous>>20)
		if args[0] == "list" && err == nil {
			err = l.timeEntities(txs, "with records", sample)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// writeRelayLog logs the chain's newest transactions, and made-up ones if it has too few.
func writeRelayLog(s *served, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	w, random, now := bufio.NewWriter(file), rand.New(rand.NewPCG(s.truth.Seed, 1)), time.Now().UTC()
	fmt.Fprintln(w, "peers,seen,peer,txid")
	for n, height := 0, s.truth.Totals.Height; n < relayRecords; height-- {
		txids := []string{fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, n)))}
		if height >= 0 {
			block, err := s.GetBlock(context.Background(), &assayv1.GetBlockRequest{Block: fmt.Sprint(height)})
			if err != nil {
				return err
			}
			txids = block.GetTxids()
		}
		for _, txid := range txids[:min(len(txids), relayRecords-n)] {
			seen := now.Add(-time.Duration(n) * (24 * time.Hour / relaysADay))
			fmt.Fprintf(w, "%d,%s,192.0.2.%d:8333,%s\n", relayPeers, seen.Format("2006-01-02T15:04:05.000Z"), 1+random.IntN(relayPeers), txid)
			n++
		}
	}
	return w.Flush()
}

func (l *lab) timeEntities(txs int64, title string, sample []string) error {
	s, err := l.serve(txs)
	if err != nil {
		return err
	}
	var calls, commands []time.Duration
	hints := 0
	for _, address := range sample {
		start := time.Now()
		e, err := s.GetEntity(context.Background(), &assayv1.GetEntityRequest{Address: address})
		if calls = append(calls, time.Since(start)); err != nil {
			return errors.Join(err, s.stop())
		}
		if e.GetFirstRelay().GetHint() != nil {
			hints++
		}
	}
	if err := s.stop(); err != nil {
		return err
	}
	for _, address := range sample[:min(len(sample), 50)] {
		m, err := l.assay("--data", s.data, "entity", address)
		if commands = append(commands, m.wall); err != nil {
			return err
		}
	}
	spread := func(times []time.Duration) string {
		slices.Sort(times)
		at := func(percent int) float64 { return times[(len(times)-1)*percent/100].Seconds() * 1000 }
		return fmt.Sprintf("median %.1f ms, 90%% %.1f ms, 99%% %.1f ms", at(50), at(90), at(99))
	}
	fmt.Printf("  entity %s: %d false hints for %d addresses\n    gRPC     %s\n    command  %s\n", title, hints, len(sample), spread(calls), spread(commands))
	return nil
}
