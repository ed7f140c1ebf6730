package elliptic

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/services/trainer/elliptic"
)

const fee = 1000

// writeRows describes transactions of one input as one step. Their ids count from 0.
func writeRows(t *testing.T, edges string, txs ...*wire.MsgTx) string {
	t.Helper()
	var features string
	for id, tx := range txs {
		cells := strings.Split("1"+strings.Repeat(",0", elliptic.Width-1), ",")
		var total int64
		for _, out := range tx.TxOut {
			total += out.Value
		}
		outputs := int64(len(tx.TxOut))
		for q, value := range map[int]int64{
			elliptic.OutputTotal: total, elliptic.Fee: fee, elliptic.Inputs: 1, elliptic.DistinctInputs: 1, elliptic.Outputs: outputs, elliptic.DistinctOutputs: outputs,
		} {
			s := elliptic.Scales[q]
			cells[s.Column] = fmt.Sprint((float64(value) - s.Mean) / s.Deviation)
		}
		features += fmt.Sprintf("%d,%s\n", id, strings.Join(cells, ","))
	}
	dir := t.TempDir()
	for name, text := range map[string]string{elliptic.FeaturesFile: features, elliptic.ClassesFile: "txId,class\n", elliptic.EdgesFile: "txId1,txId2\n" + edges} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func TestTwinsAreToldApartOnlyByEvidence(t *testing.T) {
	t.Parallel()
	c := craft.New()
	pay := func(coin wire.OutPoint, values ...int64) *wire.MsgTx {
		var outputs []*wire.TxOut
		for _, value := range values {
			outputs = append(outputs, c.P2WPKH(value))
		}
		return craft.Spend([]wire.OutPoint{coin}, outputs...)
	}
	coins := c.Mint(c.P2WPKH(9_000_000+fee), c.P2WPKH(3_000_000), c.P2WPKH(5_000_000), c.P2WPKH(5_000_000))
	c.Mine(time.Hour, pay(coins[2], 5_000_000-fee)) // the loner's twin, days before
	root := pay(coins[0], 3_000_000, 3_000_000, 3_000_000)
	var triplets []*wire.MsgTx
	for _, coin := range craft.Coins(root) {
		triplets = append(triplets, pay(coin, 3_000_000-fee))
	}
	heir := pay(craft.Coins(triplets[1])[0], 1_000_000, 2_000_000-2*fee)
	loner := pay(coins[3], 5_000_000-fee)
	c.Mine(72*time.Hour, root, triplets[0], triplets[1], triplets[2], heir, loner, pay(coins[1], 3_000_000-fee))
	a := harness.New(t)
	a.Scan(c.Write(t))

	dir := writeRows(t, "0,1\n0,2\n0,3\n2,4\n", root, triplets[0], triplets[1], triplets[2], heir, loner)
	want := []found{{0, root.TxID()}, {2, triplets[1].TxID()}, {4, heir.TxID()}, {5, loner.TxID()}}
	require.Equal(t, want, harness.Lines[found](a, "elliptic", "match", dir))
	require.Contains(t, a.OK("elliptic", "match", dir).Stderr, "Matched 4 of 6 rows: 2 ambiguous")

	// Two lone fits that do not spend from each other are look-alikes.
	require.Empty(t, harness.Lines[found](a, "elliptic", "match", writeRows(t, "0,1\n", root, heir)))

	type recovered struct {
		Inputs, Outputs int
		Fee             int64 `json:"fee_sat"`
		Total           int64 `json:"output_total_sat"`
	}
	require.Equal(t, recovered{1, 3, fee, 9_000_000}, harness.Lines[recovered](harness.New(t), "elliptic", "recover", dir)[0])
}
