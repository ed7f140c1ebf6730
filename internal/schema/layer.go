package schema

import (
	"math/bits"

	"github.com/zeebo/xxh3"
)

// Run names a sorted table of every partition of every layer. Its rows start
// with a key and then the position that causes the row, so that a rollback can
// hide the row without rewriting it.
type Run[T any] struct {
	Name string
	// Prefixed runs have prefixes of hashes as keys; the others, positions.
	Prefixed bool
	// Even runs have about one row a key, so no key can crowd a partition.
	Even bool
}

// The runs of a layer.
var (
	BlockIndex  = Run[Entry]{Name: "block-index", Prefixed: true}  // block hash prefix: block
	TxIndex     = Run[Entry]{Name: "tx-index", Prefixed: true}     // txid prefix: transaction
	ScriptIndex = Run[Entry]{Name: "script-index", Prefixed: true} // address key prefix: address
	Spends      = Run[Entry]{Name: "spends", Even: true}           // output: the late input that spends it
	// History is address: transaction. It leaves out the transaction in which
	// the address first appears and the one that spends that first output,
	// which the address's own name leads to. Most addresses so have no row.
	History  = Run[Entry]{Name: "history"}
	Totals   = Run[Total]{Name: "totals"}
	Merges   = Run[Merge]{Name: "merges", Even: true}
	Gains    = Run[Gain]{Name: "gains"}
	Roots    = Run[Root]{Name: "roots", Even: true}
	Steps    = Run[Step]{Name: "steps"}
	Fronts   = Run[Front]{Name: "fronts", Even: true}
	Verdicts = Run[Verdict]{Name: "verdicts"}
	Tallies  = Run[Tally]{Name: "tallies"}
)

// RunNames lists every run.
var RunNames = []string{
	BlockIndex.Name, TxIndex.Name, ScriptIndex.Name, Spends.Name, History.Name, Totals.Name,
	Merges.Name, Gains.Name, Roots.Name, Steps.Name, Fronts.Name, Verdicts.Name, Tallies.Name,
}

// Entry maps a key to a position.
type Entry struct {
	Key uint64
	Pos Pos
}

// Total sums a busy address's History rows in one layer, up to and including Tx.
type Total struct {
	Address, Tx Pos
	Count       int64
	Amounts
}

// Amounts is what an address received and sent.
type Amounts struct {
	Received, Sent int64
	// Earlier is the part of Sent that was received before the graph starts.
	Earlier int64
}

// Add adds other to a.
func (a *Amounts) Add(other Amounts) {
	a.Received, a.Sent, a.Earlier = a.Received+other.Received, a.Sent+other.Sent, a.Earlier+other.Earlier
}

// Balance is the value of the address's outputs in the graph that are unspent.
func (a Amounts) Balance() int64 { return a.Received - a.Sent + a.Earlier }

// Merge records that an input joined the entity Loser to the older Winner.
type Merge struct{ Loser, Input, Winner Pos }

// Gain is a Merge seen from the winner, with its count of addresses afterwards.
type Gain struct {
	Winner, Input, Loser Pos
	Size                 uint64
}

// Root is a shortcut over Merges: an address's entity as of a position.
type Root struct{ Address, At, Entity Pos }

// Chain names a mixer chain by its first transaction and its rule.
type Chain uint64

// Step is a transaction that a chain's walk passed through.
type Step struct {
	Chain  Chain
	Tx     Pos
	Time   int64
	Payout uint64 // 1 for a candidate, 0 for an anomaly
	Types  uint64 // of a candidate's input, larger and smaller output, 4 bits each
}

// Front is the output by which a chain leaves one of its steps.
type Front struct {
	Output, Tx Pos
	Chain      Chain
}

// Verdict records that a step made a chain count as a mixer, or stop counting.
type Verdict struct {
	Chain Chain
	Tx    Pos
	Mixer uint64
}

const prefixBits = 40

// Seed keys the hashes that place rows. Each graph draws its own, so that
// nobody can prepare scripts that crowd one partition or share a prefix.
type Seed uint64

// OfHash hashes a txid or block hash.
func (s Seed) OfHash(h *Hash) uint64 {
	high, low := bits.Mul64(h[0]^uint64(s), h[1]^0x9e3779b97f4a7c15)
	return high ^ low
}

// OfKey hashes an address's key.
func (s Seed) OfKey(key []byte) uint64 { return xxh3.HashSeed(key, uint64(s)) }

// Prefix shortens a hash to the key of a prefixed run. It finds candidates
// only: the full value decides.
func Prefix(hash uint64) uint64 { return hash >> (64 - prefixBits) }

// Place maps a hash to one of n places, by its high bits.
func Place(hash uint64, n int) int { return int(hash >> 32 * uint64(n) >> 32) }

// Partition says which of a layer's n partitions holds a key.
func (r Run[T]) Partition(key uint64, n int) int {
	if r.Prefixed {
		return Place(key<<(64-prefixBits), n)
	}
	// Neighbouring positions stay together, so that they pack tighter and a
	// batch of them shares pages: 4,096 of them, or 64 where busy keys may lie side by side.
	if r.Even {
		key >>= 6
	}
	return Place(key>>6*0x9e3779b97f4a7c15, n)
}
