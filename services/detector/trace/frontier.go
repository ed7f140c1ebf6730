package trace

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/taint"
)

// held is a tainted coin on its way to the next transaction.
type held struct {
	Coin
	taint.Stain
	hops, route int32
}

// frontier gives coins back in order of the position at which they meet their
// next transaction, so that each transaction is crossed once, with all its taint.
//
// It reads ahead in batches. When it lacks a transaction or an owner, it reads
// those of all the coins that have come since it last did; and it reads a block
// whole if many coins wait for it.
type frontier struct {
	*Owners
	backward bool

	waiting map[int64][]held // by height
	heights heap[int64]
	height  int64
	current heap[held]

	unread, unowned []schema.Pos
	met             map[schema.Pos]meeting // by the position of a waiting coin
	block           wholeBlock
}

type meeting struct {
	tx       *schema.Transaction
	coinJoin bool
}

// denseBlock coins in one block cost as much to read one by one as the block does whole.
const denseBlock = 48

func newFrontier(g *Ground, backward bool) *frontier {
	f := &frontier{Owners: g.NewOwners(), backward: backward, height: -1, waiting: map[int64][]held{}, met: map[schema.Pos]meeting{}}
	f.block.height = -1
	return f
}

// rank makes the next position the lowest, in either direction.
func (f *frontier) rank(n uint64) uint64 {
	if f.backward {
		return ^n
	}
	return n
}

func (f *frontier) push(h held) {
	at := h.Next(f.backward)
	height := at.Height()
	if height == f.height {
		f.current.push(f.rank(uint64(at)), h)
	} else {
		coins := f.waiting[height]
		if f.waiting[height] = append(coins, h); coins == nil {
			f.heights.push(f.rank(uint64(height)), height)
		}
	}
	if height != f.block.height {
		f.unread = append(f.unread, at)
	}
	f.unowned = append(f.unowned, h.Address)
}

// more moves on to the next block if this one is done, and reports whether a coin is left.
func (f *frontier) more() bool {
	if len(f.current) == 0 && len(f.heights) > 0 {
		f.height = f.heights.pop()
		for _, h := range f.waiting[f.height] {
			f.current.push(f.rank(uint64(h.Next(f.backward))), h)
		}
		delete(f.waiting, f.height)
	}
	return len(f.current) > 0
}

// take appends the coins that meet the next transaction, and returns that.
func (f *frontier) take(ctx context.Context, coins []held) ([]held, meeting, error) {
	m, err := f.meeting(ctx, f.current[0].value.Next(f.backward))
	for err == nil && len(f.current) > 0 && m.tx.Holds(f.current[0].value.Next(f.backward)) {
		h := f.current.pop()
		if coins = append(coins, h); len(f.met) > 0 {
			delete(f.met, h.Next(f.backward))
		}
	}
	return coins, m, err
}

func (f *frontier) owner(ctx context.Context, address schema.Pos) (Owner, error) {
	if owner, ok := f.Of(address); ok {
		return owner, nil
	}
	addresses := append(f.unowned, address) //nolint:gocritic // it reuses the memory
	if f.block.height == f.height && !f.block.owned {
		addresses, f.block.owned = f.block.appendPassing(addresses), true
	}
	err := f.Learn(ctx, addresses)
	f.unowned = addresses[:0]
	owner, _ := f.Of(address)
	return owner, err
}

func (f *frontier) meeting(ctx context.Context, at schema.Pos) (meeting, error) {
	if f.block.height != f.height {
		if m, ok := f.met[at]; ok {
			return m, nil
		}
		if len(f.current) < denseBlock {
			err := f.readAhead(ctx)
			return f.met[at], err
		}
		if err := f.block.read(ctx, f.View, f.height); err != nil {
			return meeting{}, err
		}
	}
	return f.block.at(at), nil
}

func (f *frontier) readAhead(ctx context.Context) error {
	var wanted []schema.Pos
	for _, h := range f.current {
		if _, ok := f.met[h.value.Next(f.backward)]; !ok {
			wanted = append(wanted, h.value.Next(f.backward))
		}
	}
	for _, at := range f.unread {
		if n := len(f.waiting[at.Height()]); n > 0 && n < denseBlock {
			wanted = append(wanted, at)
		}
	}
	f.unread = f.unread[:0]
	slices.Sort(wanted)
	txs, coinJoins, err := f.Meet(ctx, wanted, f.backward)
	for i, t := 0, 0; i < len(wanted) && err == nil; i++ {
		if !txs[t].Holds(wanted[i]) {
			t++
		}
		f.met[wanted[i]] = meeting{&txs[t], coinJoins[t]}
	}
	return err
}

// wholeBlock is all the transactions of one block.
type wholeBlock struct {
	height    int64
	txs       []schema.Transaction
	inputs    []schema.Input
	outputs   []schema.Output
	coinJoins []bool
	owned     bool
}

func (b *wholeBlock) read(ctx context.Context, v *graph.View, height int64) (err error) {
	b.height, b.owned = height, false
	if b.txs, b.inputs, b.outputs, err = v.Block(ctx, height, b.txs); err != nil {
		return err
	}
	b.coinJoins = make([]bool, len(b.txs))
	return graph.Scan(ctx, v, schema.CoinJoins, []graph.Range{graph.Heights(height, height)}, func(_ int, j *schema.CoinJoin, _ []byte) { b.coinJoins[j.Tx.Ordinal()] = true })
}

func (b *wholeBlock) at(p schema.Pos) meeting {
	var tx int
	if p.IsOutput() {
		tx = b.outputs[p.Index()].Tx.Ordinal()
	} else {
		tx = b.inputs[p.Index()].Tx.Ordinal()
	}
	return meeting{&b.txs[tx], b.coinJoins[tx]}
}

// appendPassing appends the addresses whose coins are made and spent within the block.
func (b *wholeBlock) appendPassing(addresses []schema.Pos) []schema.Pos {
	for i := range b.inputs {
		if in := &b.inputs[i]; in.Prev.Height() == b.height {
			addresses = append(addresses, in.Address)
		}
	}
	return addresses
}
