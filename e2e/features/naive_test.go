package features

import (
	"math"
	"slices"

	"github.com/assay-btc/assay/e2e/harness"
)

// naive works out columns with maps, from transactions as `assay tx` prints
// them, which package scan holds to the oracle.
type naive map[string]*harness.Tx

func measures(tx *harness.Tx) map[string]float64 {
	m := map[string]float64{"inputs": float64(len(tx.Inputs)), "outputs": float64(len(tx.Outputs)), "fee": math.NaN()}
	for _, out := range tx.Outputs {
		m["value"] += float64(out.Value)
	}
	if tx.Fee != nil {
		m["fee"] = float64(*tx.Fee)
	}
	m["fee_rate"] = m["fee"] / math.Ceil(float64(tx.Weight)/4)
	return m
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

func covariance(x, y []float64) (sum float64) {
	meanX, meanY := mean(x), mean(y)
	for i := range x {
		sum += (x[i] - meanX) * (y[i] - meanY)
	}
	return sum / float64(len(x))
}

func describe(row map[string]float64, name string, values []float64) {
	if values = slices.DeleteFunc(slices.Clone(values), math.IsNaN); len(values) == 0 {
		values = []float64{math.NaN()}
	}
	row[name+"_min"], row[name+"_max"] = slices.Min(values), slices.Max(values)
	row[name+"_mean"], row[name+"_deviation"] = mean(values), math.Sqrt(covariance(values, values))
}

func (n naive) hop(row map[string]float64, side string, tx *harness.Tx, ids map[string]bool) (degree float64) {
	lists := map[string][]float64{}
	for id := range ids {
		if other := n[id]; other != nil {
			m := measures(other)
			m["wait"] = math.Abs(float64(other.Height - tx.Height))
			for name, v := range m {
				lists[name] = append(lists[name], float64(float32(v)))
			}
		}
	}
	for _, name := range []string{"inputs", "outputs", "value", "fee", "fee_rate", "wait"} {
		describe(row, side+name, lists[name])
	}
	for first, second := range map[string]string{"inputs": "outputs", "value": "fee"} {
		var x, y []float64
		for i, v := range lists[second] {
			if !math.IsNaN(v) {
				x, y = append(x, lists[first][i]), append(y, v)
			}
		}
		row[side+first+"_"+second+"_correlation"] = covariance(x, y) / math.Sqrt(covariance(x, x)*covariance(y, y))
	}
	return float64(len(lists["wait"]))
}

func (n naive) row(tx *harness.Tx) map[string]float64 {
	row := measures(tx)
	row["size"], row["weight"], row["version"] = float64(tx.Size), float64(tx.Weight), float64(tx.Version)
	row["has_lock_time"], row["replaceable"], row["equal_outputs"] = min(float64(tx.LockTime), 1), 0, 0
	parents, children, types, equal := map[string]bool{}, map[string]bool{}, map[string]float64{}, map[int64]float64{}
	var in, out []float64
	for _, input := range tx.Inputs {
		if parents[input.Txid] = true; input.Sequence < 0xfffffffe {
			row["replaceable"] = 1
		}
		if types["input_"+input.Type]++; input.Value != nil {
			in = append(in, float64(*input.Value))
		}
	}
	if len(in) < len(tx.Inputs) {
		in = nil
	}
	var unspent float64
	for _, output := range tx.Outputs {
		if types["output_"+output.Type]++; output.Type == "op_return" {
			continue
		}
		if children[output.SpentBy] = true; output.SpentBy == "" {
			unspent++
		}
		equal[output.Value]++
		out, row["equal_outputs"] = append(out, float64(output.Value)), max(row["equal_outputs"], equal[output.Value])
	}
	for side, values := range map[string][]float64{"input": in, "output": out} {
		describe(row, side, values)
		for _, kind := range []string{"_p2pkh", "_p2sh", "_p2wpkh", "_p2wsh", "_p2tr"} {
			if row[side+kind+"_share"] = types[side+kind] / float64(len(values)); len(values) == 0 {
				row[side+kind+"_share"] = math.NaN()
			}
		}
	}
	row["data_outputs"], row["unspent_share"] = types["output_op_return"], unspent/float64(len(out))
	row["in_degree"], row["out_degree"] = n.hop(row, "back_", tx, parents), n.hop(row, "forward_", tx, children)
	return row
}
