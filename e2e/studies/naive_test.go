package studies

import (
	"math"
	"slices"

	"github.com/btcsuite/btcd/wire/v2"
	"gonum.org/v1/gonum/stat"

	"github.com/assay-btc/assay/e2e/oracle"
)

// naiveTx is a transaction as maps and floats see it.
type naiveTx struct {
	height  int
	nonce   uint32
	parents []*naiveTx
	amount  float64
	// share is the part of its outputs that comes from P and from Z.
	share [2]float64
}

func isP(nonce uint32) bool { return nonce&0xff < 0x40 }
func isZ(nonce uint32) bool { return nonce>>28 == 0 }

func naiveTxs(chain oracle.Chain) (all []*naiveTx) {
	type coin struct {
		tx    *naiveTx
		value float64
	}
	coins := map[wire.OutPoint]coin{}
	for height, block := range chain {
		for i, msg := range block.Transactions {
			tx := &naiveTx{height: height, nonce: block.Header.Nonce}
			var total float64
			for _, in := range msg.TxIn[:min(i, 1)*len(msg.TxIn)] {
				c := coins[in.PreviousOutPoint]
				total, tx.share[0], tx.share[1] = total+c.value, tx.share[0]+c.value*c.tx.share[0], tx.share[1]+c.value*c.tx.share[1]
				if !slices.Contains(tx.parents, c.tx) {
					tx.parents = append(tx.parents, c.tx)
				}
			}
			for lane, mined := range []bool{isP(tx.nonce), isZ(tx.nonce)} {
				if i > 0 {
					tx.share[lane] /= total
				} else if mined {
					tx.share[lane] = 1
				}
			}
			for vout, out := range msg.TxOut {
				coins[wire.OutPoint{Hash: msg.TxHash(), Index: uint32(vout)}] = coin{tx, float64(out.Value)}
				tx.amount += float64(out.Value)
			}
			all = append(all, tx)
		}
	}
	return all
}

// naiveMeasures gives those of all that descends from some coinbases, up to a height. The diameter is exact.
func naiveMeasures(all []*naiveTx, to int, seed func(nonce uint32) bool) map[string]float64 {
	var nodes []*naiveTx
	in, out, near := map[*naiveTx]float64{}, map[*naiveTx]float64{}, map[*naiveTx][]*naiveTx{}
	member := map[*naiveTx]bool{}
	for _, tx := range all {
		member[tx] = tx.height <= to && (len(tx.parents) == 0 && seed(tx.nonce) || slices.ContainsFunc(tx.parents, func(p *naiveTx) bool { return member[p] }))
		if !member[tx] {
			continue
		}
		nodes = append(nodes, tx)
		for _, p := range tx.parents {
			if member[p] {
				in[tx], out[p], near[tx], near[p] = in[tx]+1, out[p]+1, append(near[tx], p), append(near[p], tx)
			}
		}
	}
	n, m := float64(len(nodes)), map[string]float64{"clustering": 0}
	var tails, heads []float64
	for _, tx := range nodes {
		for _, u := range near[tx] {
			if slices.Contains(tx.parents, u) {
				tails, heads = append(tails, out[u]), append(heads, in[tx])
			}
			for _, w := range near[u] {
				if d := float64(len(near[tx])); slices.Contains(near[tx], w) {
					m["clustering"] += 1 / (d * (d - 1)) / n
				}
			}
		}
		m["diameter"] = max(m["diameter"], farthest(near, tx))
	}
	m["nodes"], m["edges"], m["density"] = n, float64(len(tails)), float64(len(tails))/n/(n-1)
	m["degree_correlation"] = stat.Correlation(tails, heads, nil)
	for name, value := range map[string]func(*naiveTx) float64{
		"in_degree": func(tx *naiveTx) float64 { return in[tx] }, "out_degree": func(tx *naiveTx) float64 { return out[tx] },
		"taint_p": func(tx *naiveTx) float64 { return tx.share[0] }, "taint_z": func(tx *naiveTx) float64 { return tx.share[1] },
		"amount": func(tx *naiveTx) float64 { return tx.amount },
	} {
		counts := map[float64]float64{}
		for _, tx := range nodes {
			counts[value(tx)]++
		}
		m["gini_"+name] = meanDifference(counts) / n
	}
	return m
}

func farthest(near map[*naiveTx][]*naiveTx, from *naiveTx) (far float64) {
	distance := map[*naiveTx]float64{from: 0}
	for queue := []*naiveTx{from}; len(queue) > 0; queue = queue[1:] {
		far = distance[queue[0]]
		for _, u := range near[queue[0]] {
			if _, seen := distance[u]; !seen {
				distance[u], queue = far+1, append(queue, u)
			}
		}
	}
	return far
}

// meanDifference sums the differences of all pairs, over twice the values' sum.
func meanDifference(counts map[float64]float64) float64 {
	var differences, sum float64
	for x, i := range counts {
		for y, j := range counts {
			differences += i * j * math.Abs(x-y)
		}
		sum += i * x
	}
	return differences / (2 * sum)
}
