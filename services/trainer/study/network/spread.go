package network

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/taint"
	"github.com/assay-btc/assay/services/trainer/study"
	"github.com/assay-btc/assay/services/trainer/study/nonces"
)

// lane is the taint of one set.
type lane struct {
	*assayv1.NetworkTaint
	// mined picks the blocks whose coinbases are the seeds. Without it the seeds are the user's.
	mined func(nonces.Nonce) bool
	// unspent is the tainted satoshis of each output that is.
	unspent []int64
	// shares has the tainted share of each transaction's outputs.
	shares ranking
}

// spread is what one pass over the transactions gives.
type spread struct {
	*blocks
	seeds *seeds
	lanes []*lane
	// amounts has the sum of each transaction's outputs.
	amounts ranking
	// origins is the transactions that are the user's seeds, or spend one.
	origins []int32
	// byPeriod has the lanes' totals at the end of each.
	byPeriod [][]*assayv1.NetworkTaint
	// guessed counts the transactions that mix taint with an input of unknown value.
	guessed  int
	crossing taint.Crossing
}

func spreadTaint(ctx context.Context, v *graph.View, b *blocks, own *seeds, periods []study.Period, progress func(done int)) (*spread, error) {
	s := &spread{blocks: b, seeds: own, amounts: make(ranking, 0, b.txs())}
	add := func(name string, mined func(nonces.Nonce) bool) {
		s.lanes = append(s.lanes, &lane{&assayv1.NetworkTaint{Name: name}, mined, make([]int64, b.outputs()), make(ranking, 0, b.txs())})
	}
	if own == nil {
		add("P", nonces.Nonce.P)
		add("Z", nonces.Nonce.Z)
	} else {
		add(ownSet, nil)
	}
	node := 0
	return s, b.walk(ctx, v, func(tx *graph.Cursor) {
		s.cross(&tx.Transaction, int32(node))
		if node++; node == b.firstTx[periods[len(s.byPeriod)].End] {
			s.byPeriod = append(s.byPeriod, graph.Column(s.lanes, func(l **lane) *assayv1.NetworkTaint { return proto.CloneOf((*l).NetworkTaint) }))
		}
		if node%(1<<16) == 0 {
			progress(node)
		}
	})
}

func (s *spread) cross(tx *schema.Transaction, node int32) {
	var amount int64
	for i := range tx.Out {
		amount += tx.Out[i].Value
	}
	s.amounts.add(node, float64(amount))
	guessed := false
	for _, l := range s.lanes {
		tainted, origin := s.take(l, tx)
		if _, known := tx.Fee(); tainted && !known {
			guessed = true
		}
		whole := l.mined == nil && s.seeds.txs[tx.Pos] || l.mined != nil && tx.Inputs == 0 && l.mined(s.Nonces[tx.Pos.Height()-s.From])
		if l.mined == nil && (whole || origin) {
			s.origins = append(s.origins, node)
		}
		if given := s.give(l, tx, amount, tainted, whole); given > 0 {
			l.UnspentSat, l.Transactions = l.GetUnspentSat()+given, l.GetTransactions()+1
			l.shares.add(node, float64(given)/float64(amount))
		}
	}
	if guessed {
		s.guessed++
	}
}

// take moves the inputs' taint into the crossing, and says whether there is any, and whether one of them is a seed.
func (s *spread) take(l *lane, tx *schema.Transaction) (tainted, seed bool) {
	side := &s.crossing.In
	side.Reset()
	for i := range tx.In {
		in := &tx.In[i]
		isSeed := l.mined == nil && s.seeds.has(in.Prev, &in.Coin)
		var stain int64
		if slot, ok := s.slot(in.Prev); ok {
			stain, l.unspent[slot] = l.unspent[slot], 0
			l.UnspentSat -= stain
		} else if isSeed && in.Known() {
			stain = in.Value
			l.SeededSat += stain
		}
		if tainted, seed = tainted || stain > 0, seed || isSeed; in.Known() {
			side.Add(in.Value)
			side.Stains[len(side.Stains)-1].Amount = stain
		}
	}
	return tainted, seed
}

// give shares the taint out, tops up the outputs that are seeds, and returns what the outputs have.
func (s *spread) give(l *lane, tx *schema.Transaction, amount int64, tainted, whole bool) (given int64) {
	c := &s.crossing
	if tainted {
		c.Out.Reset()
		for i := range tx.Out {
			c.Out.Add(tx.Out[i].Value)
		}
		fee := -amount
		for _, value := range c.In.Values {
			fee += value
		}
		c.In.Add(max(-fee, 0)) // the least that the unknown inputs can be
		c.Out.Add(max(fee, 0))
		c.Cross(taint.Haircut, false)
		l.FeesSat += c.Out.Stains[len(tx.Out)].Amount
	} else if !whole && l.mined != nil {
		return 0
	}
	first, _ := s.slot(tx.FirstOutput)
	for i := range tx.Out {
		var stain int64
		if tainted {
			stain = c.Out.Stains[i].Amount
		}
		if out := &tx.Out[i]; whole || l.mined == nil && s.seeds.has(out.Pos, &out.Coin) {
			l.SeededSat, stain = l.GetSeededSat()+out.Value-stain, out.Value
		}
		l.unspent[first+i], given = stain, given+stain
	}
	return given
}
