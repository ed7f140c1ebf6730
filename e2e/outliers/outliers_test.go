package outliers

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/script"
)

type outlier struct {
	Rank                    int
	Txid, Sender, Recipient string
	Amount                  int64 `json:"amount_sat"`
	Odd                     []struct {
		Column, Reason string
		Share          float64
	} `json:"odd_columns"`
}

type quality struct {
	Method   string
	K        int
	Distance float64  `json:"mean_distance"`
	AUC      *float64 `json:"roc_auc"`
}

type result struct {
	Payments, Sampled, Illicit int
	Columns                    []string
	Quality                    []quality
	Outliers                   []outlier
}

type finding struct {
	ID       string
	Evidence struct{ Outlier struct{ Payment outlier } }
}

// town is people who each keep one coin at one address, and pay each other like amounts.
type town struct {
	*craft.Chain
	wallets []*wire.TxOut
	coins   []wire.OutPoint
}

const people, days = 40, 20

func newTown() *town {
	t, random := &town{Chain: craft.New()}, rand.New(rand.NewPCG(1, 1))
	for range people {
		t.wallets = append(t.wallets, t.P2WPKH(10*craft.BTC))
	}
	t.coins = t.Mint(t.wallets...)
	for range days {
		var txs []*wire.MsgTx
		for from := range people {
			txs = append(txs, t.pay(from, (from+1+random.IntN(people-1))%people, 1_000_000+random.Int64N(2_000_000)))
		}
		t.Mine(24*time.Hour, txs...)
	}
	return t
}

func (t *town) pay(from, to int, amount int64) *wire.MsgTx {
	t.wallets[from] = wire.NewTxOut(t.wallets[from].Value-amount-200, t.wallets[from].PkScript)
	tx := craft.Spend(t.coins[from:from+1], t.wallets[from], wire.NewTxOut(amount, t.wallets[to].PkScript))
	t.coins[from] = craft.Coins(tx)[0]
	return tx
}

func (t *town) address(of int) string {
	key, _ := script.AppendKey(nil, t.wallets[of].PkScript)
	address, _ := script.Address(key, &chaincfg.RegressionNetParams)
	return address
}

func TestAPlantedPaymentRanksFirst(t *testing.T) {
	t.Parallel()
	a, c := harness.New(t), newTown()
	second := c.pay(5, 6, 20_000)
	c.Mine(time.Hour, second)
	fork, planted := c.Fork(), c.pay(3, 4, 600)
	c.Mine(time.Hour, planted)
	a.Scan(c.Write(t))
	a.Run("findings", "--kind", "outlier").Expect(t, 1, "assay study outliers")

	out := t.TempDir()
	got := harness.One[result](a.With("GOMAXPROCS=1"), "study", "outliers", "--out", out, "--set", "sample=800")
	require.Equal(t, [2]int{people*days + 2, 800}, [2]int{got.Payments, got.Sampled})
	require.Len(t, got.Outliers, 2, "no ordinary payment is listed")
	require.Equal(t, second.TxID(), got.Outliers[1].Txid)
	top := got.Outliers[0]
	require.Equal(t, outlier{1, planted.TxID(), c.address(3), c.address(4), 600, top.Odd}, top)
	require.Equal(t, "amount", top.Odd[0].Column)
	require.Greater(t, top.Odd[0].Share, 0.9)
	require.Contains(t, top.Odd[0].Reason, "the amount is 0.000006 BTC, where about 0.0")
	require.Len(t, got.Quality, 6*7)
	require.Less(t, got.Quality[6].Distance, got.Quality[0].Distance, "more clusters are more compact")
	require.Nil(t, got.Quality[0].AUC)
	require.FileExists(t, filepath.Join(out, "compactness.png"))
	table, err := os.ReadFile(filepath.Join(out, "outliers.csv"))
	require.NoError(t, err)
	require.Contains(t, string(table), "\n1,\""+planted.TxID())
	require.Equal(t, got, harness.One[result](a.With("GOMAXPROCS=5"), "study", "outliers", "--set", "sample=800"))

	// Under single linkage it is a cluster of its own.
	unlabelled := got.Quality
	scam := filepath.Join(out, "scam.csv")
	require.NoError(t, os.WriteFile(scam, []byte("address,label,category\n"+c.address(9)+",Ninth,scam\n"), 0o600))
	a.OK("labels", "import", scam)
	got = harness.One[result](a, "study", "outliers", "--set", "sample=800,method=single")
	require.Equal(t, top.Txid, got.Outliers[0].Txid)
	require.Contains(t, got.Columns, "recipient_contacts_scam")
	require.GreaterOrEqual(t, got.Illicit, days)
	for i, q := range got.Quality {
		require.NotNil(t, q.AUC)
		require.Equal(t, unlabelled[i].Distance, q.Distance, "the labels leak into what they judge")
	}
	findings := harness.Lines[finding](a, "findings", "--kind", "outlier")
	require.Len(t, findings, len(got.Outliers))
	require.Equal(t, got.Outliers[0], findings[0].Evidence.Outlier.Payment)
	said := a.OK("findings", "--kind", "outlier", "--limit", "1").Stdout
	require.Contains(t, said, got.Outliers[0].Odd[0].Reason)
	require.Contains(t, said, "a lead, not proof")

	fork.Mine(time.Hour)
	fork.Mine(time.Hour)
	a.Scan(fork.Write(t))
	require.NotEmpty(t, findings[1:])
	require.Equal(t, findings[1:], harness.Lines[finding](a, "findings", "--kind", "outlier"))
}

func TestFewPaymentsAndBadRequestsGetClearAnswers(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	a.Run("study", "outliers", "--set", "method=dbscan,k=0").Expect(t, 2, "method must be one of kmeans", "k must be from 1")
	a.Scan(newTown().Write(t))
	for to, payments := range map[string]string{"0": "0", "2": "40"} {
		said := a.Run("study", "outliers", "--to", to).Expect(t, 0, "needs 100 payments").Stdout
		first, rest, _ := strings.Cut(said, "\n")
		require.Equal(t, "Payments between entities in blocks 0 to "+to+": "+payments, first)
		require.Contains(t, rest, "too few payments")
	}
	require.Empty(t, a.Findings("outlier"))
}
