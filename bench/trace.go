//go:build linux

package main

import (
	"context"
	"fmt"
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
