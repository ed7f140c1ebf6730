//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	lookUps = 2000 // of each kind
	busiest = 10
)

func benchLookUps(l *lab) error { return l.eachServed(l.timeLookUps) }

func (l *lab) timeLookUps(s *served) error {
	ctx := context.Background()
	random, err := s.randomAddresses(4 * lookUps)
	if err != nil {
		return err
	}
	busy, err := s.busiest(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("\nlook-ups in %d transactions, one at a time; the busiest address has %d transactions\n", s.txs, busy[0].GetTransactions())
	get := func(path string) func(string) error {
		return func(address string) error { _, err := s.rest(http.MethodGet, path+address, nil); return err }
	}
	for i, kind := range []struct {
		name string
		call func(address string) error
	}{
		{"address gRPC", func(a string) error { _, err := s.GetAddress(ctx, &assayv1.GetAddressRequest{Address: a}); return err }},
		{"address REST", get("/v1/addresses/")},
		{"entity  gRPC", func(a string) error { _, err := s.GetEntity(ctx, &assayv1.GetEntityRequest{Address: a}); return err }},
		{"entity  REST", get("/v1/entities/")},
	} {
		// Each kind has its own addresses, so that none finds the pages of another warm.
		if err := latencies(kind.name+", random ", random[i*len(random)/4:(i+1)*len(random)/4], kind.call); err != nil {
			return err
		}
		var again []string
		for n := range lookUps / 4 {
			again = append(again, busy[n%len(busy)].GetAddress())
		}
		if err := latencies(kind.name+", busiest", again, kind.call); err != nil {
			return err
		}
	}
	if err := s.timeLargest(ctx, busy); err != nil {
		return err
	}
	if err := s.stop(); err != nil {
		return err
	}
	for _, args := range [][]string{{"status"}, {"address", random[0]}, {"entity", random[0]}, {"address", busy[0].GetAddress()}, {"entity", busy[0].GetAddress()}} {
		var walls []time.Duration
		for range l.runs {
			m, err := l.assay(append([]string{"--data", s.data}, args...)...)
			if walls = append(walls, m.wall); err != nil {
				return err
			}
		}
		fmt.Printf("  assay %-7s %-7s  %.3f s, with no server\n", args[0], map[string]string{random[0]: "random", busy[0].GetAddress(): "busiest"}[args[len(args)-1]], median(walls).Seconds())
	}
	return nil
}

func latencies(name string, addresses []string, call func(string) error) error {
	took := make([]time.Duration, len(addresses))
	for i, address := range addresses {
		start := time.Now()
		if err := call(address); err != nil {
			return err
		}
		took[i] = time.Since(start)
	}
	slices.Sort(took)
	ms := func(percent int) float64 { return took[(len(took)-1)*percent/100].Seconds() * 1000 }
	fmt.Printf("  %s  p50 %5.2f ms  p99 %5.2f ms  max %6.2f ms\n", name, ms(50), ms(99), ms(100))
	return nil
}

// busiest finds them among the addresses of a block, where a busy one is sure to be.
func (s *served) busiest(ctx context.Context) (busy []*assayv1.Address, err error) {
	block, err := s.GetBlock(ctx, &assayv1.GetBlockRequest{Block: fmt.Sprint(s.truth.Totals.Height / 2)})
	if err != nil {
		return nil, err
	}
	uses := map[string]int{}
	for _, txid := range block.GetTxids() {
		tx, err := s.GetTransaction(ctx, &assayv1.GetTransactionRequest{Txid: txid})
		if err != nil {
			return nil, err
		}
		for _, out := range tx.GetOutputs() {
			uses[out.GetAddress()]++
		}
	}
	delete(uses, "")
	for _, address := range slices.Sorted(maps.Keys(uses)) {
		if uses[address] > 2 {
			a, err := s.GetAddress(ctx, &assayv1.GetAddressRequest{Address: address, Limit: new(int32)})
			if busy = append(busy, a); err != nil {
				return nil, err
			}
		}
	}
	if len(busy) == 0 {
		return nil, fmt.Errorf("%d transactions are too few for a busy address", s.txs)
	}
	slices.SortFunc(busy, func(a, b *assayv1.Address) int { return cmp.Compare(b.GetTransactions(), a.GetTransactions()) })
	return busy[:min(busiest, len(busy))], nil
}

// timeLargest times what grows with an entity.
func (s *served) timeLargest(ctx context.Context, busy []*assayv1.Address) error {
	largest := slices.MaxFunc(busy, func(a, b *assayv1.Address) int { return cmp.Compare(a.GetEntitySize(), b.GetEntitySize()) }).GetAddress()
	start := time.Now()
	e, err := s.GetEntity(ctx, &assayv1.GetEntityRequest{Address: largest, Totals: new(true)})
	if err != nil {
		return err
	}
	fmt.Printf("  --totals of %d addresses and %d transactions  %.2f s\n", e.GetSize(), e.GetTotals().GetTransactions(), time.Since(start).Seconds())
	if e, err = s.GetEntity(ctx, &assayv1.GetEntityRequest{Address: largest, Limit: new(int32(assayv1.MaxPage))}); err != nil {
		return err
	}
	members := e.GetMembers()
	return latencies("--why in that entity ", members[max(0, len(members)-lookUps/4):], func(other string) error {
		_, err := s.GetEntity(ctx, &assayv1.GetEntityRequest{Address: members[len(members)/2], Why: other})
		return err
	})
}
