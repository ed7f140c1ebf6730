//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// lookUpTimes is by kind: transactions, addresses and entities.
type lookUpTimes [3][]time.Duration

// compareLookUps gives the medians of two servers, which take turns.
func compareLookUps(ctx context.Context, a, b *served) (ofA, ofB [3]time.Duration, err error) {
	var tookA, tookB lookUpTimes
	for err == nil && len(tookA[0]) < lookUps {
		err = errors.Join(tookA.add(ctx, a), tookB.add(ctx, b))
	}
	for kind := 0; kind < len(ofA) && err == nil; kind++ {
		ofA[kind], ofB[kind] = median(tookA[kind]), median(tookB[kind])
	}
	return ofA, ofB, err
}

// add times a few look-ups, drawn from a random block.
func (t *lookUpTimes) add(ctx context.Context, s *served) error {
	status, err := s.GetStatus(ctx, &assayv1.GetStatusRequest{})
	if err != nil {
		return err
	}
	timed := func(kind int, call func() error) {
		start := time.Now()
		err, t[kind] = errors.Join(err, call()), append(t[kind], time.Since(start))
	}
	b, err := s.GetBlock(ctx, &assayv1.GetBlockRequest{Block: fmt.Sprint(immature + rand.Int64N(status.GetHeight()-immature))})
	for i := 0; i < 20 && err == nil; i++ {
		var tx *assayv1.Transaction
		timed(0, func() (err error) {
			tx, err = s.GetTransaction(ctx, &assayv1.GetTransactionRequest{Txid: b.GetTxids()[rand.IntN(len(b.GetTxids()))]})
			return err
		})
		if outputs := tx.GetOutputs(); len(outputs) > 1 && outputs[0].Address != nil && outputs[1].Address != nil {
			timed(1, func() error {
				_, err := s.GetAddress(ctx, &assayv1.GetAddressRequest{Address: outputs[0].GetAddress()})
				return err
			})
			timed(2, func() error {
				_, err := s.GetEntity(ctx, &assayv1.GetEntityRequest{Address: outputs[1].GetAddress()})
				return err
			})
		}
	}
	return err
}
