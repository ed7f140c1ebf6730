package screen

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/trace"
)

// ErrTooFar is a neighbourhood that is past its budget.
var ErrTooFar = errors.New("too many transactions lie near the subjects")

// FewSubjects are the most for which Near is likely to cost less than Prepare.
const FewSubjects = 500

// neighbourhood is the transactions within some hops of a few subjects.
type neighbourhood struct {
	*preparation
	owners *trace.Owners
	budget int
}

// Near gives what Prepare would for these subjects, and nothing of use for others.
// Only a transaction within the hops can carry taint to a subject, so it reads
// those, in place of all that the listed owners ever did. It gives up after
// about budget inputs and outputs, and returns how many it read.
func (l *Listing) Near(ctx context.Context, g *trace.Ground, s *Settings, hops int, subjects []Subject, budget int) (x *Illicit, read int, err error) {
	p := &preparation{Ground: g, Listing: l, dust: s.Dust, kept: new(atomic.Int64), within: map[schema.Pos]bool{}}
	n := &neighbourhood{p, g.NewOwners(), budget}
	x, err = n.prepare(ctx, subjects, hops)
	return x, budget - n.budget, err
}

func (n *neighbourhood) prepare(ctx context.Context, subjects []Subject, hops int) (*Illicit, error) {
	received, sent, err := n.ownCoins(ctx, subjects)
	if err != nil {
		return nil, err
	}
	upstream, direct, err := n.walk(ctx, received, hops, true)
	if err != nil {
		return nil, err
	}
	downstream, _, err := n.walk(ctx, sent, hops, false)
	if err != nil {
		return nil, err
	}
	addresses := graph.Column(subjects, func(s *Subject) schema.Pos { return s.Address })
	for _, tx := range slices.Concat(upstream, downstream) {
		addresses = append(addresses, graph.Column(tx.In, func(in *schema.Input) schema.Pos { return in.Address })...)
		addresses = append(addresses, graph.Column(tx.Out, func(out *schema.Output) schema.Pos { return out.Address })...)
	}
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)
	entities, err := n.Entities(ctx, addresses)
	if err != nil {
		return nil, err
	}
	listed := map[schema.Pos]categories{}
	for i, address := range addresses {
		if set := n.addresses[address] | n.entities[entities[i]]; set != 0 {
			listed[address] = set
		}
	}
	n.listed = newListed(listed)
	var paid, taken []trace.Parcel
	for t := range upstream {
		for i := range upstream[t].In {
			paid, n.within[upstream[t].In[i].Pos] = n.appendParcels(paid, trace.InputCoin(&upstream[t].In[i])), true
		}
	}
	for t := range downstream {
		for i := range downstream[t].Out {
			taken, n.within[downstream[t].Out[i].Pos] = n.appendParcels(taken, trace.OutputCoin(&downstream[t].Out[i])), true
		}
	}
	kin, err := n.kin(ctx, entities)
	if err != nil {
		return nil, err
	}
	payments := graph.Column(upstream[:direct], func(tx *schema.Transaction) schema.Pos { return tx.Pos })
	listedTxs := slices.DeleteFunc(slices.Clone(payments), func(tx schema.Pos) bool { _, listed := n.txs[tx]; return !listed })
	return n.finish(ctx, paid, taken, hops, func() error { return cmp.Or(n.linkKin(ctx, kin, payments), n.linkTransactions(ctx, listedTxs)) })
}

// coinsPerTx is about the least that a transaction costs of the budget.
const coinsPerTx = 4

// ownCoins gives the outputs that the subjects received, and the inputs by which they sent.
func (n *neighbourhood) ownCoins(ctx context.Context, subjects []Subject) (received, sent []schema.Pos, err error) {
	own := map[schema.Pos]bool{}
	for _, s := range subjects {
		own[s.Address] = true
		received = append(received, graph.Column(s.Outputs, func(out *schema.Output) schema.Pos { return out.Pos })...)
	}
	delete(own, 0)
	// Each of their transactions leads to several more.
	most := n.budget / coinsPerTx / coinsPerTx
	var txs []schema.Pos
	for some := range slices.Chunk(slices.Collect(maps.Keys(own)), 32) { // so that few lists can be long
		lists, err := n.Touching(ctx, some, graph.Everything, most+1)
		if txs = append(txs, slices.Concat(lists...)...); err != nil || len(txs) > most {
			return nil, nil, cmp.Or(err, ErrTooFar)
		}
	}
	rows, err := graph.Get(ctx, n.View, schema.Txs, txs)
	for _, tx := range rows {
		n.budget -= int(tx.Inputs + tx.Outputs)
	}
	if err != nil || n.budget < 0 {
		return nil, nil, cmp.Or(err, ErrTooFar)
	}
	err = n.EachCoin(ctx, txs, func(a schema.Pos) bool { return own[a] }, func(_ schema.Pos, coin trace.Coin, isOutput bool) {
		if isOutput {
			received = append(received, coin.Output)
		} else {
			sent = append(sent, coin.Input)
		}
	})
	return received, sent, err
}

// walk gives the transactions that some coins lead to, each once and the nearest
// first, and how many are direct. It ends where taint would: at CoinJoins and services.
func (n *neighbourhood) walk(ctx context.Context, at []schema.Pos, hops int, backward bool) (all []schema.Transaction, direct int, err error) {
	seen := map[schema.Pos]bool{}
	for hop := 1; len(at) > 0; hop++ {
		slices.Sort(at)
		var next []trace.Parcel
		const step = 512 // so that the budget is not overrun by much
		for some := range slices.Chunk(slices.Compact(at), step) {
			txs, coinJoins, err := n.Meet(ctx, some, backward)
			if err != nil {
				return nil, 0, err
			}
			for t, tx := range txs {
				if n.budget -= len(tx.In) + len(tx.Out); !seen[tx.Pos] {
					if seen[tx.Pos], all = true, append(all, tx); hop < hops && !coinJoins[t] {
						next = appendFarSide(next, &tx, backward)
					}
				}
			}
			if n.budget < len(next) {
				return nil, 0, ErrTooFar
			}
		}
		if hop == 1 {
			direct = len(all)
		}
		if next, err = outsideServices(ctx, n.owners, next); err != nil {
			return nil, 0, err
		}
		if at = graph.Column(next, func(p *trace.Parcel) schema.Pos { return p.Next(backward) }); n.budget < len(at) {
			return nil, 0, ErrTooFar
		}
	}
	return all, direct, nil
}

// appendFarSide adds the coins by which a walk can leave a transaction.
func appendFarSide(parcels []trace.Parcel, tx *schema.Transaction, backward bool) []trace.Parcel {
	coins := graph.Column(tx.Out, trace.OutputCoin)
	if backward {
		coins = graph.Column(tx.In, trace.InputCoin)
	}
	for _, coin := range coins {
		if coin.Next(backward) != 0 {
			parcels = append(parcels, trace.Parcel{Coin: coin})
		}
	}
	return parcels
}
