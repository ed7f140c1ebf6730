// Package elliptictest anonymises a simulated chain as Elliptic did the real
// one, for tests and benchmarks. It reads the blocks with btcd, not from a graph.
package elliptictest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/elliptic"
)

// TruthFile has every row's txid, in the form that elliptic.Matches reads.
const TruthFile = "true_txids.csv"

// Write turns the simulation in chainDir into Elliptic's three files and
// TruthFile. The seed picks the ids and the order of the rows.
//
// Up to 49 steps of 18 blocks, three hours, are spread over the chain. A step's
// rows are its transactions that spend from, or to, another of them. Those of
// thieves and custodial mixers are illicit, those of other named owners licit,
// and the rest unknown. Values are float32, the coarsest that the files come in.
func Write(chainDir, outDir string, seed uint64) error {
	rows, err := readRows(chainDir)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	dataset.Shuffle(random, rows)
	for i, n := range random.Perm(len(rows)) {
		rows[i].id = 1_000_000 + 50*n + random.IntN(50)
		rows[i].aggregate()
	}
	standardise(rows)
	var features []byte
	classes, edges, txids := []byte("txId,class\n"), []byte("txId1,txId2\n"), []byte("id,txid\n")
	for _, r := range rows {
		features = fmt.Appendf(features, "%d,%d", r.id, r.step)
		for _, value := range r.x[1:] {
			features = strconv.AppendFloat(append(features, ','), float64(float32(value)), 'g', 9, 64)
		}
		features = append(features, '\n')
		classes, txids = fmt.Appendf(classes, "%d,%s\n", r.id, r.class), fmt.Appendf(txids, "%d,%s\n", r.id, r.txid)
		for _, child := range r.children {
			edges = fmt.Appendf(edges, "%d,%d\n", r.id, child.id)
		}
	}
	err = os.MkdirAll(outDir, 0o750)
	for name, data := range map[string][]byte{elliptic.FeaturesFile: features, elliptic.ClassesFile: classes, elliptic.EdgesFile: edges, TruthFile: txids} {
		err = errors.Join(err, os.WriteFile(filepath.Join(outDir, name), data, 0o600))
	}
	return err
}

// standardise uses Elliptic's scales where they are known, and else each column's own.
func standardise(rows []*row) {
	var scales [elliptic.Width]elliptic.Scale
	n := float64(len(rows))
	for _, r := range rows {
		for i, value := range r.x {
			scales[i].Mean += value / n
		}
	}
	for _, r := range rows {
		for i, value := range r.x {
			scales[i].Deviation += (value - scales[i].Mean) * (value - scales[i].Mean) / n
		}
	}
	for i := range scales {
		scales[i].Deviation = math.Sqrt(scales[i].Deviation) + 1e-9
	}
	for _, s := range elliptic.Scales {
		scales[s.Column] = s
	}
	for _, r := range rows {
		for i, s := range scales {
			r.x[i] = (r.x[i] - s.Mean) / s.Deviation
		}
	}
}
