package elliptictest

import (
	"math"
	"slices"

	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/services/trainer/elliptic"
)

// scriptTypes is how many types are counted on each side.
const scriptTypes = 12

// describe fills the known columns, and the other local ones with statistics
// of the transaction and then, as far as there is room, with their logarithms.
func (r *row) describe(tx *wire.MsgTx, in, out []coin) {
	value := func(c coin) float64 { return float64(c.value) }
	paid, total := sum(each(in, value)), sum(each(out, value))
	size := float64(tx.SerializeSize())
	others := []float64{size, (paid - total) / size, float64(tx.SerializeSizeStripped())}
	others = append(others, summary(each(in, value))...)
	others = append(others, summary(each(out, value))...)
	others = append(others, summary(each(in, func(c coin) float64 { return float64(out[0].height - c.height) }))...)
	others = append(others, summary(each(tx.TxIn, func(in *wire.TxIn) float64 { return float64(in.SerializeSize()) }))...)
	others = append(others, float64(tx.Version), float64(min(tx.LockTime, 1)), float64(min(wire.MaxTxInSequenceNum-tx.TxIn[0].Sequence, 3)))
	for _, coins := range [][]coin{in, out} {
		var counts [scriptTypes]float64
		for _, c := range coins {
			counts[min(c.kind, script.Type(scriptTypes-1))]++
		}
		others = append(others, counts[:]...)
	}
	others = append(others, each(others, math.Log1p)...)
	known := map[int]float64{}
	for q, quantity := range map[int]float64{
		elliptic.OutputTotal: total, elliptic.Fee: paid - total, elliptic.Inputs: float64(len(in)), elliptic.Outputs: float64(len(out)),
		elliptic.DistinctInputs: addresses(in), elliptic.DistinctOutputs: addresses(out),
	} {
		known[elliptic.Scales[q].Column] = quantity
	}
	for i := 1; i <= elliptic.Local; i++ {
		if quantity, is := known[i]; is {
			r.x[i] = quantity
		} else {
			r.x[i], others = others[0], others[1:]
		}
	}
}

// aggregate summarises the first nine local columns of the parents, and of the children.
func (r *row) aggregate() {
	rest := r.x[1+elliptic.Local:]
	for _, neighbours := range [][]*row{r.parents, r.children} {
		for column := 1; column <= 9; column++ {
			rest = rest[copy(rest, summary(each(neighbours, func(n *row) float64 { return n.x[column] }))):]
		}
	}
}

func addresses(coins []coin) float64 {
	keys := map[string]bool{}
	for _, c := range coins {
		if c.kind.HasAddress() {
			keys[c.key] = true
		}
	}
	return float64(len(keys))
}

// summary is the least, the greatest, the mean and the deviation, or zeros.
func summary(values []float64) []float64 {
	if len(values) == 0 {
		return make([]float64, 4)
	}
	n := float64(len(values))
	mean := sum(values) / n
	squares := sum(each(values, func(v float64) float64 { return (v - mean) * (v - mean) }))
	return []float64{slices.Min(values), slices.Max(values), mean, math.Sqrt(squares / n)}
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

func each[T any](items []T, measure func(T) float64) []float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = measure(item)
	}
	return values
}
