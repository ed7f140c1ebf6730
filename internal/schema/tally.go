package schema

import (
	"fmt"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/assay-btc/assay/internal/table"
)

// Tally is what one stage counted at one block. A graph's totals are the sum
// of its tallies, so a rollback subtracts those above the fork.
type Tally struct {
	Block, At Pos // both the block's position
	Counts
}

// Counts add word by word, modulo 2^64.
type Counts struct {
	Blocks      int64    `json:"blocks"`
	Txs         int64    `json:"transactions"`
	Inputs      int64    `json:"inputs"`
	Outputs     int64    `json:"outputs"`
	Addresses   int64    `json:"addresses"`
	Unresolved  int64    `json:"unresolved_inputs"` // whose coin is unknown
	Earlier     int64    `json:"earlier_inputs"`    // whose output is not in the graph
	Fees        int64    `json:"fees"`
	UnknownFees int64    `json:"unknown_fees"`
	CoinJoins   int64    `json:"coinjoins"`
	Merged      int64    `json:"merged"`  // merges that made one entity of two
	Payouts     [2]int64 `json:"payouts"` // flagged by each mixer rule
	Digest      Digest   `json:"digest"`
}

// Add adds sign times other; sign is 1 or -1.
func (c *Counts) Add(other Counts, sign int64) {
	both := []Counts{*c, other}
	sum, term := table.Words(both[:1]), table.Words(both[1:])
	for i := range sum {
		sum[i] += term[i] * uint64(sign)
	}
	*c = both[0]
}

// Digest is a sum of hashes of logical records. It does not depend on their
// order, or on how they are cut into pages, ranges, shards and layers.
type Digest [2]uint64

// Add hashes one record into the sum. Records of different kinds must differ in seed.
func (d *Digest) Add(record []byte, seed uint64) {
	sum := xxh3.Hash128Seed(record, seed)
	d.Join(Digest{sum.Hi, sum.Lo})
}

// Join adds the digest of other records.
func (d *Digest) Join(other Digest) { d[0], d[1] = d[0]+other[0], d[1]+other[1] }

// String gives 32 hexadecimal digits.
func (d Digest) String() string { return fmt.Sprintf("%016x%016x", d[0], d[1]) }

// Ledger collects tallies for records that come in block order.
type Ledger []Tally

// At returns the counts of the block that holds p.
func (l *Ledger) At(p Pos) *Counts {
	block := BlockStart(p.Height())
	if n := len(*l); n == 0 || (*l)[n-1].Block != block {
		*l = append(*l, Tally{Block: block, At: block})
	}
	return &(*l)[len(*l)-1].Counts
}

// A segment's tables are digested with their index as the seed, and these runs with theirs.
var runSeeds = map[string]uint64{Merges.Name: 32, Steps.Name: 33, Verdicts.Name: 34}

// DigestSeed gives the seed with which each of a run's rows is a record of the
// digest. It is false for a run that only indexes other records.
func DigestSeed(run string) (uint64, bool) {
	seed, ok := runSeeds[run]
	return seed, ok
}

// Digester returns the function that adds a row of this run to a digest.
func (r Run[T]) Digester() func(*Digest, *T) {
	seed := runSeeds[r.Name]
	return func(d *Digest, row *T) { d.Add(table.Bytes(unsafe.Slice(row, 1)), seed) }
}
