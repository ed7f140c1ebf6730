package schema

import (
	"encoding/binary"

	"github.com/assay-btc/assay/internal/script"
)

// Writer says which stage writes a table of a segment.
type Writer int

// The stages that write a segment, in order.
const (
	Parser Writer = iota
	Linker
	Classifier
	Writers
)

// Table names a table of every segment. Its rows start with a position, and
// are sorted by it.
type Table[T any] struct {
	Name   string
	Writer Writer
}

// The tables of a segment.
var (
	Blocks    = Table[Block]{"blocks", Parser}
	Txs       = Table[Tx]{"txs", Parser}
	Details   = Table[Detail]{"details", Parser}
	Signings  = Table[Signing]{"signings", Parser}
	Payloads  = Table[Item]{"payloads", Parser} // an OP_RETURN output; the blob is its script
	Outputs   = Table[Output]{"outputs", Linker}
	Scripts   = Table[Item]{"scripts", Linker} // an address first seen here; the blob is its key
	Inputs    = Table[Input]{"inputs", Classifier}
	Outpoints = Table[Outpoint]{"outpoints", Classifier}
	CoinJoins = Table[CoinJoin]{"coinjoins", Classifier}
)

// HeaderSize is the length of the header that starts a Block's blob.
const HeaderSize = 80

// HeaderTime is the Unix time that a header states.
func HeaderTime(header []byte) int64 { return int64(binary.LittleEndian.Uint32(header[68:])) }

// Block has as its blob the header and then the coinbase script.
type Block struct {
	Pos                  Pos
	Txs, Inputs, Outputs uint64
	Time                 int64
	Size, Weight         uint64
	CoinbaseSequence     uint64
	Hash                 Hash
}

// Tx is what a traversal needs of a transaction.
type Tx struct {
	Pos         Pos
	FirstInput  Pos
	Inputs      uint64 // 0 in a coinbase
	FirstOutput Pos
	Outputs     uint64
}

// Holds reports whether p is one of the transaction's inputs or outputs.
func (t *Tx) Holds(p Pos) bool {
	return uint64(p-t.FirstOutput) < t.Outputs || uint64(p-t.FirstInput) < t.Inputs
}

// Detail is the rest of a transaction.
type Detail struct {
	Pos               Pos
	Version, LockTime uint64
	Size, Weight      uint64
	ID                Hash
}

// Signing is what is kept of an input's sequence and signatures.
type Signing struct {
	Pos      Pos
	Sequence Sequence
	Sighash  uint64
}

// Sequence is an input's sequence number, rotated so that the four usual
// values, 0xfffffffd to 0, pack into two bits.
type Sequence uint64

// SequenceOf rotates a sequence number.
func SequenceOf(n uint32) Sequence { return Sequence(n + 3) }

// Number is the sequence number as it stands in the transaction.
func (s Sequence) Number() uint32 { return uint32(s) - 3 }

// Item is a row that only gives a position to its blob.
type Item struct{ Pos Pos }

// Coin is an amount and its owner.
type Coin struct {
	Value   int64
	Address Pos // 0 for OP_RETURN
	Kind    uint64
}

// Type is the script type. If it is script.Unknown, so are Value and Address.
func (c *Coin) Type() script.Type { return script.Type(c.Kind) }

// Known reports whether the source gave the coin's value and owner.
func (c *Coin) Known() bool { return c.Type() != script.Unknown }

// Output is an output with its forward link.
type Output struct {
	Pos, Tx Pos
	Coin
	// SpentBy is an input. As stored it holds only spends that were scanned
	// with the output; later ones are in the Spends run.
	SpentBy Pos
}

// Input is an input with its backward link and a copy of the coin it spends.
type Input struct {
	Pos, Tx Pos
	Coin
	Prev Pos    // 0 if the output lies outside the graph
	Late uint64 // 1 if Prev was stored earlier, without this spend
}

// Amounts is what the input adds to its address's amounts.
func (in *Input) Amounts() Amounts {
	if in.Prev == 0 {
		return Amounts{Sent: in.Value, Earlier: in.Value}
	}
	return Amounts{Sent: in.Value}
}

// Outpoint is what an input with no Prev says that it spends.
type Outpoint struct {
	Pos   Pos
	Index uint64
	ID    Hash
}

// CoinJoin is a transaction that a CoinJoin rule matched.
type CoinJoin struct {
	Tx                 Pos
	Family, Confidence uint64
	Denomination       int64
	EqualOutputs       uint64
}

// Transaction is a transaction with its inputs and outputs.
type Transaction struct {
	Tx
	In  []Input
	Out []Output
}

// Fee is false if an input's value is unknown. A coinbase pays none.
func (t *Transaction) Fee() (fee int64, known bool) {
	if len(t.In) == 0 {
		return 0, true
	}
	for i := range t.In {
		if !t.In[i].Known() {
			return 0, false
		}
		fee += t.In[i].Value
	}
	for i := range t.Out {
		fee -= t.Out[i].Value
	}
	return fee, true
}

// Largest returns the first of the outputs with the highest value.
func (t *Transaction) Largest() *Output {
	largest := &t.Out[0]
	for i := range t.Out {
		if t.Out[i].Value > largest.Value {
			largest = &t.Out[i]
		}
	}
	return largest
}
