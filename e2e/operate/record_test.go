package operate

import (
	"archive/tar"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/wire/v2"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/e2e/oracle"
)

var record = flag.String("record", "", "save a data folder and its backup in testdata, under this release's name")

// Run it with each release that changes a stored format:
//
//	ASSAY_TEST_BINARY=/path/to/assay go test ./e2e/operate -run RecordARelease -record NAME
func TestRecordARelease(t *testing.T) {
	if *record == "" {
		t.Skip("it writes a fixture, and needs -record")
	}
	a, dir := harness.New(t), t.TempDir()
	a.Data = filepath.Join(dir, "data")
	c, watched, payouts, ordinary := labelledChain()
	blocks := filepath.Join(dir, "blocks")
	replace(t, blocks, c.Write(t))
	label := func(category string, subjects ...string) {
		file := filepath.Join(t.TempDir(), category+".txt")
		require.NoError(t, os.WriteFile(file, []byte(strings.Join(subjects, "\n")), 0o600))
		a.OK("labels", "import", file, "--category", category)
	}

	a.Scan(blocks, "--to", "100", "--shards", "2", "--range-size", "20KB")
	a.OK("watch", "add", watched, "--name", "shop", "--from", "0")
	label("theft", watched)
	label("training_illicit", payouts...)
	label("training_licit", ordinary...)
	a.Scan(blocks, "--to", "120")
	require.Equal(t, 3, a.Scan(blocks, "--to", fmt.Sprint(c.Height()-1)).Layers)
	a.Train("gbt", "--epochs", "5", "--score")
	a.OK("backup", filepath.Join(dir, "backup"), "--shards")

	answers := map[string][]any{}
	for _, command := range []string{
		"status", "findings --kind mixer", "findings --kind score", "address " + watched, "entity " + watched, "labels list",
		"watch list", "alerts", "models show gbt", "predict --model gbt " + payouts[50] + " " + ordinary[50],
	} {
		answers[command] = harness.Lines[any](a, strings.Fields(command)...)
		require.NotEmpty(t, answers[command], command)
	}
	text, err := json.Marshal(answers)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "answers.json"), text, 0o600))

	file, err := os.OpenFile(filepath.Join("testdata", *record+".tar.zst"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	require.NoError(t, err)
	packed, err := zstd.NewWriter(file, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	require.NoError(t, err)
	entries := tar.NewWriter(packed)
	require.NoError(t, errors.Join(entries.AddFS(os.DirFS(dir)), entries.Close(), packed.Close(), file.Close()))
}

// labelledChain has a mixer's payouts, and beside each an ordinary payment with two inputs. Every
// tenth of those pays one address, as does that of the last block.
func labelledChain() (c *craft.Chain, watched string, payouts, ordinary []string) {
	c = craft.New()
	shop, left := c.P2WPKH(craft.BTC), int64(100*craft.BTC)
	front, change := c.Mint(c.P2SH(left)), c.Mint(shop)
	for step := range 71 {
		left -= craft.BTC / 2
		payout := craft.Spend(front, c.P2SH(left), c.P2WPKH(craft.BTC/2))
		to := c.P2WPKH(craft.BTC)
		if step%10 == 0 {
			to = shop
		}
		payment := craft.Spend([]wire.OutPoint{change[0], c.Mint(c.P2WPKH(craft.BTC))[0]}, to, c.P2WPKH(craft.BTC-1000))
		c.Mine(20*time.Minute, payout, payment)
		front, change = craft.Coins(payout)[:1], craft.Coins(payment)
		payouts, ordinary = append(payouts, payout.TxID()), append(ordinary, payment.TxID())
	}
	_, watched = oracle.Describe(shop.PkScript, &chaincfg.RegressionNetParams)
	return c, watched, payouts, ordinary
}
