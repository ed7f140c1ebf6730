package labels

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/script"
)

func addressOf(out *wire.TxOut, params *chaincfg.Params) string {
	key, _ := script.AppendKey(nil, out.PkScript)
	address, _ := script.Address(key, params)
	return address
}

// owner adds an entity of n addresses, and gives them and the transaction that joins them.
func owner(c *craft.Chain, n int) (outputs []*wire.TxOut, txid string) {
	for range n {
		outputs = append(outputs, c.P2SH(1000))
	}
	tx := craft.Spend(c.Mint(outputs...), c.P2WPKH(900))
	c.Mine(time.Minute, tx)
	return outputs, tx.TxID()
}

func TestLabelsPrecedeTheChainAndOutliveRescanAndRestore(t *testing.T) {
	t.Parallel()
	a, c, regtest := harness.New(t), craft.New(), &chaincfg.RegressionNetParams
	small, txid := owner(c, 3)
	large, _ := owner(c, 200)
	name := func(out *wire.TxOut) string { return addressOf(out, regtest) }
	unseen := name(c.P2WPKH(0))
	importing(a, file(t, "l.csv", "address,label,category",
		name(small[0])+",Small,exchange", name(large[7])+",Large,exchange", name(large[8])+",Depositor,scam", unseen+",Later,theft",
		addressOf(small[1], &chaincfg.MainNetParams)+",Mainnet,sanctions", txid+",Heist,theft"))
	check := func(a *harness.Assay) {
		t.Helper()
		of := func(text, category, via string) label {
			return label{Label: text, Source: "l", Category: category, Via: via}
		}
		require.Equal(t, [][]label{
			{of("Small", "exchange", "")},
			{of("Small", "exchange", name(small[0]))},
			{of("Depositor", "scam", ""), of("Large", "exchange", name(large[7]))},
			{of("Large", "exchange", name(large[7]))},
			{of("Later", "theft", "")},
		}, labelsOfEach(a, name(small[0]), name(small[1]), name(large[8]), name(large[9]), unseen))
		require.Equal(t, []label{of("Heist", "theft", "")}, labelsOf(a, "tx", txid))
	}
	source := c.Write(t)
	a.Scan(source)
	check(a)
	a.Scan(source, "--rescan")
	check(a)

	importing(a, file(t, "second.txt", one))
	backup, b := filepath.Join(t.TempDir(), "backup"), harness.New(t)
	a.OK("backup", backup)
	b.OK("restore", backup)
	check(b)
	require.Equal(t, a.OK("labels", "list", "--history").Stdout, b.OK("labels", "list", "--history").Stdout)
}

func labelsOfEach(a *harness.Assay, addresses ...string) (all [][]label) {
	for _, answer := range harness.Each[struct{ Labels []label }](a, "address", addresses) {
		all = append(all, answer.Labels)
	}
	return all
}

func TestImportDuringAScan(t *testing.T) {
	t.Parallel()
	a, c := harness.New(t), craft.New()
	for range 700 {
		c.Mine(time.Minute)
	}
	scan := a.StartHeld(".parse.", "scan", c.Write(t), "-v", "--range-size", "1")
	require.EqualValues(t, 1, importing(a, file(t, "a.txt", one)).Added)
	scan.Kill()
	require.Len(t, listing(a, one), 1)
}

func TestTheDemosLabelsGoWithItsChain(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	a.OK("demo", "--no-serve")
	simulated, categories := listing(a, "--all"), map[string]bool{}
	text, err := os.ReadFile(filepath.Join(a.Data, "demo-chain", "labels.csv"))
	require.NoError(t, err)
	for _, l := range simulated {
		require.Contains(t, string(text), l.Address+","+l.Label+","+l.Category+"\n")
		categories[l.Category] = true
	}
	require.Len(t, categories, 7)
	a.Scan(filepath.Join(a.Data, "demo-chain"), "--rescan") // it stays the demo's
	require.Equal(t, simulated[0].Label, labelsOf(a, "address", simulated[0].Address)[0].Label)

	c := craft.New()
	c.Mine(time.Minute)
	a.Scan(c.Write(t))
	require.Empty(t, labelsOf(a, "address", simulated[0].Address))
	require.Empty(t, listing(a))
}
