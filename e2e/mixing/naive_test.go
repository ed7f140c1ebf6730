package mixing

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/assay-btc/assay/e2e/harness"
)

// naive works a row out from what the tx command prints, one tree at a time.
type naive struct {
	txs   []harness.Tx // in the chain's order
	place map[string]int
}

type coin struct {
	value     int64
	tx, index int // of its far end
}

func (c naive) coins(tx *harness.Tx, tree string) (coins []coin) {
	if tree == "ancestors" {
		for _, in := range spends(tx) {
			coins = append(coins, coin{*in.Value, c.place[in.Txid], int(in.Vout)})
		}
		return coins
	}
	for vout, out := range tx.Outputs {
		if next, spent := c.place[out.SpentBy]; spent {
			coins = append(coins, coin{out.Value, next, slices.IndexFunc(c.txs[next].Inputs, func(in harness.Input) bool { return in.Txid == tx.Txid && int(in.Vout) == vout })})
		}
	}
	return coins
}

func spends(tx *harness.Tx) []harness.Input {
	if tx.Coinbase {
		return nil
	}
	return tx.Inputs
}

func statistics(values []float64) map[string]float64 {
	if len(values) == 0 {
		return nil
	}
	var sum, squares float64
	for _, v := range values {
		sum += v
	}
	n := float64(len(values))
	for _, v := range values {
		squares += (v - sum/n) * (v - sum/n)
	}
	return map[string]float64{"sum": sum, "max": slices.Max(values), "min": slices.Min(values), "mean": sum / n, "deviation": math.Sqrt(squares / n)}
}

func (c naive) measures(tx *harness.Tx) map[string]float64 {
	m := map[string]float64{"size": float64(tx.Size), "weight": float64(tx.Weight), "lock_time": float64(min(tx.LockTime, 1)), "coinbase": 1, "fee": 0}
	if !tx.Coinbase {
		m["coinbase"], m["fee"] = 0, float64(*tx.Fee)
	}
	var spent []harness.Output
	for _, in := range spends(tx) {
		spent = append(spent, c.txs[c.place[in.Txid]].Outputs[in.Vout])
	}
	for side, outputs := range map[string][]harness.Output{"input": spent, "output": tx.Outputs} {
		var values []float64
		owners := map[string]bool{}
		for _, out := range outputs {
			if values = append(values, float64(out.Value)); out.Type != "op_return" {
				owners[cmp.Or(out.Address, out.Script)] = true
			}
		}
		s := statistics(values)
		m[side+"s"], m[side+"_addresses"] = float64(len(outputs)), float64(len(owners))
		m[side+"_total"], m[side+"_mean"], m[side+"_deviation"] = s["sum"], s["mean"], s["deviation"]
	}
	return m
}

// row leaves out the columns of empty levels. It also says whether a level was capped.
func (c naive) row(txid string) (row map[string]float64, capped bool) {
	const width = 8
	row = map[string]float64{}
	for tree, levels := range map[string]int{"ancestors": 30, "descendants": 10} {
		level := []int{c.place[txid]}
		for depth := range levels {
			prefix, columns, coins := fmt.Sprint(tree, "_", depth, "_"), map[string][]float64{}, []coin(nil)
			for _, tx := range level {
				coins = append(coins, c.coins(&c.txs[tx], tree)...)
				for name, value := range c.measures(&c.txs[tx]) {
					columns[name] = append(columns[name], value)
				}
			}
			row[prefix+"transactions"], row[prefix+"links"] = float64(len(level)), float64(len(coins))
			for name, values := range columns {
				for statistic, value := range statistics(values) {
					row[prefix+name+"_"+statistic] = value
				}
			}
			slices.SortFunc(coins, func(a, b coin) int { return cmp.Or(cmp.Compare(b.value, a.value), a.tx-b.tx, a.index-b.index) })
			level, capped = nil, capped || len(coins) > width
			for _, next := range coins[:min(len(coins), width)] {
				if !slices.Contains(level, next.tx) {
					level = append(level, next.tx)
				}
			}
		}
	}
	return row, capped
}
