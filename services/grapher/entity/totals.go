package entity

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

const txBatch = 8192

// Totals is what an entity received and sent. Each transaction counts by what
// it changed the entity's balance, so change and transfers within it are no flow.
type Totals struct {
	schema.Amounts
	Transactions   int64
	First, Last    schema.Pos
	Payers, Payees Side
	// Balances is after evenly spaced transactions, the first and the last among them.
	Balances []graph.Balance
}

// Side is the neighbours in one direction.
type Side struct {
	// Top has the largest by value.
	Top []Neighbour
	// Count and Value are of all of them.
	Count, Value int64
}

// Neighbour is an entity, and what it paid or was paid.
type Neighbour struct {
	Entity              schema.Pos
	Value, Transactions int64
}

// Totals reads every transaction of the History, and keeps top neighbours on each side.
func (h *History) Totals(ctx context.Context, top int) (*Totals, error) {
	t := &Totals{Transactions: int64(len(h.Txs)), First: h.Txs[0], Last: h.Txs[len(h.Txs)-1]}
	f := &flows{History: h, payers: neighbours{}, payees: neighbours{}}
	done := 0
	for some := range slices.Chunk(h.Txs, txBatch) {
		txs, err := h.View.Transactions(ctx, some)
		if err != nil {
			return nil, err
		}
		joined := make([]bool, len(txs))
		if err := graph.Scan(ctx, h.View, schema.CoinJoins, graph.Points(some), func(i int, _ *schema.CoinJoin, _ []byte) { joined[i] = true }); err != nil {
			return nil, err
		}
		var moves []move
		for i := range txs {
			own := h.amounts(&txs[i])
			gain := own.Received - own.Sent
			t.Add(schema.Amounts{Received: max(gain, 0), Sent: max(-gain, 0), Earlier: own.Earlier})
			if graph.Charted(done, len(h.Txs)) {
				t.Balances = append(t.Balances, graph.Balance{Tx: some[i], Sat: t.Balance()})
			}
			if done++; gain != 0 && !joined[i] { // nobody can tell who paid whom in a CoinJoin
				moves = append(moves, move{&txs[i], gain})
			}
		}
		if err := f.add(ctx, moves); err != nil {
			return nil, err
		}
	}
	t.Payers, t.Payees = f.payers.side(top), f.payees.side(top)
	return t, nil
}

func (h *History) holds(address schema.Pos) bool {
	_, found := slices.BinarySearch(h.Addresses, address)
	return found
}

// amounts sums the entity's own inputs and outputs.
func (h *History) amounts(tx *schema.Transaction) (own schema.Amounts) {
	for i := range tx.In {
		if h.holds(tx.In[i].Address) {
			own.Add(tx.In[i].Amounts())
		}
	}
	for i := range tx.Out {
		if h.holds(tx.Out[i].Address) {
			own.Received += tx.Out[i].Value
		}
	}
	return own
}

type neighbours map[schema.Pos]Neighbour

func (n neighbours) add(entity schema.Pos, value int64) {
	if value > 0 {
		was := n[entity]
		n[entity] = Neighbour{entity, was.Value + value, was.Transactions + 1}
	}
}

func (n neighbours) side(top int) Side {
	s := Side{Count: int64(len(n))}
	order := func(a, b Neighbour) int {
		return cmp.Or(cmp.Compare(b.Value, a.Value), cmp.Compare(a.Entity, b.Entity))
	}
	trim := func() { slices.SortFunc(s.Top, order); s.Top = s.Top[:min(len(s.Top), top)] }
	var least int64
	for _, neighbour := range n {
		if s.Value += neighbour.Value; neighbour.Value >= least {
			if s.Top = append(s.Top, neighbour); len(s.Top) == 2*top {
				trim()
				least = s.Top[top-1].Value
			}
		}
	}
	trim()
	return s
}
