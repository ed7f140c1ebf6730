package features

import (
	"slices"

	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
)

// roundAmount is what a round output is a multiple of, in satoshis.
const roundAmount = 10_000

var localColumns = []column{
	{"inputs", "number of inputs"},
	{"outputs", "number of outputs"},
	{"value", "output total in satoshis"},
	{"fee", "fee in satoshis"},
	{"fee_rate", "fee rate in sat/vB"},
	{"size", "size in bytes"},
	{"weight", "size in weight units"},
	{"version", "transaction version"},
	{"has_lock_time", "whether it sets a lock time"},
	{"replaceable", "whether it signals replacement by fee"},

	{"input_min", "smallest input in satoshis"},
	{"input_max", "largest input in satoshis"},
	{"input_mean", "mean input in satoshis"},
	{"input_deviation", "spread of the inputs in satoshis"},
	{"input_p2pkh_share", "share of inputs that are P2PKH"},
	{"input_p2sh_share", "share of inputs that are P2SH"},
	{"input_p2wpkh_share", "share of inputs that are P2WPKH"},
	{"input_p2wsh_share", "share of inputs that are P2WSH"},
	{"input_p2tr_share", "share of inputs that are Taproot"},
	{"input_addresses", "number of different input addresses"},
	{"returning_outputs", "number of outputs back to an input's address"},

	{"output_min", "smallest output in satoshis"},
	{"output_max", "largest output in satoshis"},
	{"output_mean", "mean output in satoshis"},
	{"output_deviation", "spread of the outputs in satoshis"},
	{"output_p2pkh_share", "share of outputs that are P2PKH"},
	{"output_p2sh_share", "share of outputs that are P2SH"},
	{"output_p2wpkh_share", "share of outputs that are P2WPKH"},
	{"output_p2wsh_share", "share of outputs that are P2WSH"},
	{"output_p2tr_share", "share of outputs that are Taproot"},
	{"output_addresses", "number of different output addresses"},
	{"data_outputs", "number of OP_RETURN outputs"},
	{"fresh_output_share", "share of outputs to an address not seen before"},
	{"round_output_share", "share of outputs that are multiples of 10,000 satoshis"},
	{"largest_output_share", "largest output's share of the output total"},
	{"equal_outputs", "most outputs that have one value"},
}

// inputColumns is how many of those describe the coins spent.
const inputColumns = 11

// coins sums up one side of a transaction.
type coins struct {
	values spread
	types  [16]float32
}

func (c *coins) add(coin *schema.Coin) {
	c.values.add(float64(coin.Value))
	c.types[coin.Kind&15]++
}

func (c *coins) appendTo(row []float32) []float32 {
	row = c.values.appendTo(row)
	for t := script.P2PKH; t <= script.P2TR; t++ {
		row = append(row, ratio(c.types[t], float32(c.values.n)))
	}
	return row
}

func (b *batch) appendLocal(row []float32, i int) []float32 {
	tx, d, own := &b.txs[i], &b.details[i], b.summary(i)
	replaceable := slices.ContainsFunc(b.signingsOf(i), func(s schema.Signing) bool {
		return s.Sequence.Number() < wire.MaxTxInSequenceNum-1
	})
	row = append(row, own[:seen]...)
	row = append(row, float32(d.Size), float32(d.Weight), float32(uint32(d.Version)), flag(d.LockTime != 0), flag(replaceable))
	return b.appendOutputs(b.appendInputs(row, tx), tx, own[seenValue])
}

func (b *batch) appendInputs(row []float32, tx *schema.Transaction) []float32 {
	var c coins
	b.words = b.words[:0]
	for n := range tx.In {
		c.add(&tx.In[n].Coin)
		b.words = append(b.words, uint64(tx.In[n].Address))
	}
	if c.types[script.Unknown] > 0 {
		for range inputColumns {
			row = append(row, unknown)
		}
		return row
	}
	addresses, returning := distinct(b.words), float32(0)
	for n := range tx.Out {
		_, found := slices.BinarySearch(addresses, uint64(tx.Out[n].Address))
		returning += flag(found)
	}
	return append(c.appendTo(row), float32(len(addresses)), returning)
}

// appendOutputs leaves OP_RETURN outputs out of all but their own column.
func (b *batch) appendOutputs(row []float32, tx *schema.Transaction, total float32) []float32 {
	var c coins
	var fresh, round float32
	b.words = slices.Grow(b.words[:0], 2*len(tx.Out))
	addresses, values := b.words[:0], b.words[len(tx.Out):len(tx.Out)]
	for n := range tx.Out {
		if out := &tx.Out[n]; out.Type() != script.NullData {
			c.add(&out.Coin)
			addresses, values = append(addresses, uint64(out.Address)), append(values, uint64(out.Value))
			fresh, round = fresh+flag(out.Address == out.Pos), round+flag(out.Value > 0 && out.Value%roundAmount == 0)
		}
	}
	paid := float32(len(values))
	return append(c.appendTo(row), float32(len(distinct(addresses))), float32(len(tx.Out))-paid,
		ratio(fresh, paid), ratio(round, paid), ratio(float32(c.values.high), total), float32(commonest(values)))
}

// distinct sorts a list in place, and drops its repeats.
func distinct[T ~uint64](list []T) []T {
	if len(list) < 2 {
		return list
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// commonest counts the most frequent value. It sorts the list.
func commonest(values []uint64) (most int) {
	slices.Sort(values)
	for i := range values {
		if values[i] == values[i-most] {
			most++
		}
	}
	return most
}
