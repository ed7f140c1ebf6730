package network

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/assay-btc/assay/internal/graph"
	chains "github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// seeds is a user's own set.
type seeds struct {
	txs, outputs, addresses map[schema.Pos]bool
	// known says of each start whether the graph has it.
	known []bool
}

func (s *seeds) has(output schema.Pos, coin *schema.Coin) bool {
	return s.outputs[output] || s.addresses[coin.Address]
}

func findSeeds(ctx context.Context, v *graph.View, starts []string) (*seeds, error) {
	params, err := chains.Params(v.Network)
	if err != nil {
		return nil, err
	}
	s := &seeds{map[schema.Pos]bool{}, map[schema.Pos]bool{}, map[schema.Pos]bool{}, make([]bool, len(starts))}
	var keys [][]byte
	var ofKey []int
	var points []point
	for i, text := range starts {
		p, isTx, err := parsePoint(text)
		if p.start = i; isTx {
			points = append(points, p)
		} else {
			var key []byte
			key, err = script.ParseAddress(text, params)
			keys, ofKey = append(keys, key), append(ofKey, i)
		}
		if err != nil {
			return nil, fmt.Errorf("seed %d, %q: %w", i+1, text, err)
		}
	}
	addresses, err := v.FindAddresses(ctx, keys)
	if err != nil {
		return nil, err
	}
	for i, a := range addresses {
		if a != 0 {
			s.addresses[a], s.known[ofKey[i]] = true, true
		}
	}
	return s, s.findPoints(ctx, v, points)
}

// point is a transaction, or one of its outputs unless vout is -1.
type point struct {
	txid  schema.Hash
	vout  int64
	start int
}

func parsePoint(text string) (p point, isTx bool, err error) {
	txid, vout, one := strings.Cut(strings.TrimSpace(text), ":")
	if p.txid, isTx = rows.ParseTxID(txid); !isTx {
		return p, false, nil
	}
	if p.vout = -1; one {
		if p.vout, err = strconv.ParseInt(vout, 10, 64); err != nil || p.vout < 0 {
			err = errors.New("an output is TXID:VOUT, with VOUT a number from 0")
		}
	}
	return p, true, err
}

func (s *seeds) findPoints(ctx context.Context, v *graph.View, points []point) error {
	found, err := v.FindTxs(ctx, graph.Column(points, func(p *point) schema.Hash { return p.txid }))
	if err != nil {
		return err
	}
	var at []schema.Pos
	var held []point
	for i, tx := range found {
		if tx != graph.None {
			at, held = append(at, tx), append(held, points[i])
		}
	}
	txs, err := graph.Get(ctx, v, schema.Txs, at)
	for i := 0; i < len(txs) && err == nil; i++ {
		switch p := held[i]; {
		case p.vout < 0:
			s.txs[txs[i].Pos], s.known[p.start] = true, true
		case p.vout < int64(txs[i].Outputs):
			s.outputs[txs[i].FirstOutput+schema.Pos(p.vout)], s.known[p.start] = true, true
		}
	}
	return err
}
