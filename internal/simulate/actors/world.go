// Package actors plays out an economy, block by block, and records the truth about it.
//
// Two things fill a block. Plots are stories that span blocks, such as a mixer's
// round or a theft: they run from a calendar and keep their coins out of
// everyone's reach, which is what makes the truth exact. Everyday transactions
// take up the rest, and lean towards whatever the chain lacks to look like mainnet.
package actors

import (
	"fmt"
	"io"

	"github.com/assay-btc/assay/internal/simulate/draw"
	"github.com/assay-btc/assay/internal/simulate/forge"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

const (
	btc      = int64(100_000_000)
	dust     = 546
	maturity = 100
	// fullWeight leaves room for the largest transaction and for the calendar's.
	fullWeight = 3_800_000
)

// The streams of the seed. Addresses use the streams from 1 to 2^28.
const (
	economyStream = 1<<32 + iota
	clockStream
	forkStream
)

// Config describes a chain. The caller has checked it.
type Config struct {
	// Dense makes transactions lighter, so that 3,000 fit a block.
	Dense          bool
	Transactions   int64
	Blocks         int
	ForkHeight     int
	Seed, ForkSeed uint64
}

// World is the state of the economy.
type World struct {
	config Config
	rand   draw.Source
	times  []uint32 // by height; a fork keeps them, so that plots under way stay on time
	unit   int64    // the size of an everyday payment

	population
	calendar [][]func() // by height; it ends before the chain does
	remixers map[int64][]coin
	anchor   forge.Address

	height int
	block  *forge.Block
	weight int // of the block, at most
	draft  draft

	totals      truth.Totals
	youngInputs int64
	numbered    uint32 // addresses, printable or not
	holdings    []byte // owners-file records not yet written
	record      record
}

// NewWorld returns an economy that has only the genesis block.
func NewWorld(c Config) *World {
	w := &World{
		config: c,
		rand:   draw.New(c.Seed, economyStream),
		times:  blockTimes(draw.New(c.Seed, clockStream), c.Blocks+spareBlocks),
		// Regtest only ever mints 15,000 BTC. The longer the chain, the more
		// coins lie in wallets, so the smaller each must be.
		unit:     min(500_000, 12_000*btc/c.Transactions),
		calendar: make([][]func(), c.Blocks-quietBlocks),
		remixers: map[int64][]coin{},
		totals:   truth.Totals{Blocks: 1, Transactions: 1, Outputs: 1},
		record:   record{coinJoins: map[string][]uint32{}},
	}
	w.populate()
	w.newAddress(nobody, forge.Genesis)
	w.schedulePlots()
	return w
}

// Transactions returns the number of transactions planned so far.
func (w *World) Transactions() int64 { return w.totals.Transactions }

// Plan fills in the next block, and writes the owners of its new addresses.
func (w *World) Plan(b *forge.Block, owners io.Writer) error {
	w.height++
	if w.height == len(w.times) {
		return w.misfit()
	}
	if w.config.ForkHeight > 0 && w.height == w.config.ForkHeight+1 {
		w.rand = draw.New(w.rand.Uint64()+w.config.ForkSeed, forkStream)
	}
	b.Height, b.Time, b.First = uint32(w.height), w.times[w.height], uint32(w.totals.Transactions)
	b.Entropy, b.Fees, b.NearTip = w.rand.Uint64(), 0, w.height >= w.config.Blocks-3
	w.block, w.weight = b, 0
	w.totals.Transactions++

	pool := w.openCoinbase()
	w.fill()
	w.closeCoinbase(pool)
	if w.totals.Transactions > w.config.Transactions {
		return w.misfit()
	}
	w.totals.Blocks++
	w.totals.Height++
	w.totals.Fees += b.Fees

	_, err := owners.Write(w.holdings)
	w.holdings = w.holdings[:0]
	return err
}

func (w *World) misfit() error {
	return fmt.Errorf("seed %d does not fit %d transactions into %d blocks: try another", w.config.Seed, w.config.Transactions, w.config.Blocks)
}

// fill runs all that the calendar holds for this block, among as many everyday
// transactions as the quota leaves room for. Later blocks make up any difference.
func (w *World) fill() {
	quota := w.quota()
	for next := 0; ; {
		room := w.totals.Transactions < quota && w.weight < fullWeight
		switch {
		case w.height < len(w.calendar) && next < len(w.calendar[w.height]) && (!room || w.rand.OneIn(3)):
			w.calendar[w.height][next]()
			w.calendar[w.height][next] = nil
			next++
		case !room:
			return
		case !w.everyday():
			quota = 0
		}
	}
}

// quota is the number of transactions that the chain should hold after this block.
func (w *World) quota() int64 {
	total, last := w.config.Transactions, w.config.Blocks-1
	switch {
	case w.height <= maturity:
		return 0
	case w.height == last && w.config.ForkHeight > 0:
		return total - 1 // a fork ends with one more block, of a coinbase alone
	case w.height >= last:
		return total
	default:
		return maturity + 1 + (total-maturity-1)*int64(w.height-maturity)/int64(last-maturity)
	}
}
