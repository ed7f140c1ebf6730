//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// traceOutputs bounds each timed trace.
const traceOutputs = 3_000_000

// benchTrace times wide traces from all the outputs of a busy address, which
// the truth names, and narrow ones that follow each theft.
func benchTrace(l *lab) error {
	return l.eachServed(func(s *served) error {
		fmt.Printf("\ntrace on %d transactions, over gRPC\n", s.txs)
		start := s.truth.Thefts[0].Route[0]
		for _, c := range []struct {
			name, start, policy string
			backward            bool
			through             []string
		}{
			{"poison from a theft, past every stop", "", "poison", false, allStops},
			{"haircut from a theft, past every stop", "", "haircut", false, allStops},
			{"poison from its victim, with the stops", s.victim(), "poison", false, nil},
			{"haircut from its victim, with the stops", s.victim(), "haircut", false, nil},
			{"FIFO from its victim, with the stops", s.victim(), "fifo", false, nil},
			{"haircut into its victim, with the stops", s.victim(), "haircut", true, nil},
		} {
			req := &assayv1.TraceRequest{
				Start: c.start, Backward: c.backward, Ends: new(int32(20)),
				Limits: &assayv1.TraceLimits{Policy: c.policy, Through: c.through, MaxOutputs: traceOutputs},
			}
			if c.start == "" {
				req.Start = fmt.Sprint(start.Txid, ":", start.Vout)
			}
			var times []time.Duration
			var outputs int64
			for range l.runs {
				began := time.Now()
				answer, err := s.Trace(context.Background(), req)
				if err != nil {
					return err
				}
				times, outputs = append(times, time.Since(began)), answer.GetSummary().GetOutputsFollowed()
			}
			fmt.Printf("  %-42s %9d outputs in %6.3f s: %8.0f a second\n", c.name, outputs, median(times).Seconds(), float64(outputs)/median(times).Seconds())
		}
		return nil
	})
}

var allStops = []string{"service", "unnamed-service", "coinjoin", "mixer"}

// victim is an address of the exchange that the first thief robbed.
func (s *served) victim() string {
	tx, _ := s.GetTransaction(context.Background(), &assayv1.GetTransactionRequest{Txid: s.truth.Thefts[0].Route[0].Txid})
	return tx.GetInputs()[0].GetAddress()
}

const screened = 100_000

func benchScreen(l *lab) error {
	return l.eachServed(func(s *served) error {
		addresses, err := s.randomAddresses(screened)
		if err != nil {
			return err
		}
		fmt.Printf("\nscreen of %d random addresses at 3 hops, on %d transactions\n", len(addresses), s.txs)
		first, err := s.Screen(context.Background(), &assayv1.ScreenRequest{Subjects: addresses[:1]})
		if err != nil {
			return err
		}
		fmt.Printf("  preparing exposure    %.2f s\n", first.GetPrepareSeconds())
		began := time.Now()
		for one := range slices.Chunk(addresses[:2000], 1) {
			if _, err := s.Screen(context.Background(), &assayv1.ScreenRequest{Subjects: one}); err != nil {
				return err
			}
		}
		fmt.Printf("  one a call, gRPC      %.0f addresses a second\n", 2000/time.Since(began).Seconds())
		list := filepath.Join(l.own, "addresses.txt")
		if err := os.WriteFile(list, []byte(strings.Join(addresses, "\n")), 0o600); err != nil {
			return err
		}
		m, err := l.assay("--data", s.data, "screen", "--file", list, "--json")
		fmt.Printf("  screen --file         %.0f addresses a second, the whole process; %d flagged\n",
			float64(len(addresses))/m.wall.Seconds(), strings.Count(string(m.stdout), `"verdict":"flagged"`))
		return err
	})
}
