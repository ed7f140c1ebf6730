//go:build linux

package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/e2e/craft"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/parser/source/sourcetest"
)

// addWideTransaction scans one more block, whose transaction spends coins from all over the chain, and gives its txid.
func (l *lab) addWideTransaction(s *served) (string, error) {
	coins, err := s.unspent(wideInputs)
	if err != nil {
		return "", err
	}
	status, err := s.GetStatus(context.Background(), &assayv1.GetStatusRequest{})
	if err != nil {
		return "", err
	}
	tip, _ := chainhash.NewHashFromStr(status.GetTip())
	chain := craft.On(*tip, status.GetHeight(), time.Unix(status.GetTipTime(), 0))
	tx := craft.Spend(coins, chain.P2WPKH(1000))
	chain.Mine(time.Minute, tx)
	file := filepath.Join(l.own, "blk00000.dat")
	if err := os.WriteFile(file, sourcetest.Blk(chain.Blocks[1]), 0o600); err != nil {
		return "", err
	}
	_, err = l.assay("--data", s.data, "scan", file)
	return tx.TxID(), err
}

// unspent draws coins from random blocks, a few from each.
func (s *served) unspent(n int) (coins []wire.OutPoint, err error) {
	ctx, random, taken := context.Background(), rand.New(rand.NewPCG(s.truth.Seed, 1)), map[string]bool{}
	for len(coins) < n {
		block, err := s.GetBlock(ctx, &assayv1.GetBlockRequest{Block: fmt.Sprint(1 + random.Int64N(s.truth.Totals.Height))})
		if err != nil {
			return nil, err
		}
		for range 20 {
			txid := block.GetTxids()[random.IntN(len(block.GetTxids()))]
			tx, err := s.GetTransaction(ctx, &assayv1.GetTransactionRequest{Txid: txid})
			if err != nil {
				return nil, err
			}
			id, _ := chainhash.NewHashFromStr(txid)
			for vout, out := range tx.GetOutputs() {
				if out.SpentBy == nil && out.Address != nil && !taken[txid] {
					coins, taken[txid] = append(coins, wire.OutPoint{Hash: *id, Index: uint32(vout)}), true
				}
			}
		}
	}
	return coins[:n], nil
}
