package trace

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/internal/simulate"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

const neverStale = "--set=stale_hours=1000000"

func TestExposureAndRiskByHand(t *testing.T) {
	c := newStory(t)
	out, to, pay := c.out, c.to, c.pay
	minted := c.Mint(to("funder", 4*btc), to("honest", 3*btc), to("exchange", 5*btc))
	payer := pay(minted[:1], to("payer", 4*btc))
	listed := pay(payer, to("listed", 3*btc), to("payer's change", btc))
	paid := pay(listed[:1], to("payee", btc), to("exchange", 2*btc-546), to("dusted", 546))
	topUp := pay(minted[1:2], to("payee", 3*btc))
	second := pay([]wire.OutPoint{paid[0], topUp[0]}, to("second", 4*btc))
	pay([]wire.OutPoint{paid[1], minted[2]}, to("customer", 7*btc-546))
	pay(paid[2:], to("after dust", 500))
	pay(pay(second, to("third", 4*btc)), to("fourth", 4*btc))

	a := harness.New(t)
	a.Scan(c.Write(t))
	one := func(name string, flags ...string) screening {
		return screen(a, append(flags, address(t, out[name]), neverStale)...)[0]
	}
	before := one("payee")
	require.Equal(t, []any{(*int)(nil), "inconclusive", []string{"no-risk-labels"}}, []any{before.Risk, before.Verdict, before.Caveats})
	a.OK("labels", "import", file(t, "address,label,category", address(t, out["listed"])+",=Listed,sanctions", address(t, out["exchange"])+",Some exchange,exchange"))

	for name, risk := range map[string]int{
		"listed": 100, "payer": 75, "funder": 38, "payee": 25, "second": 13, "third": 7, "exchange": 29,
		"fourth": 0, "customer": 0, "honest": 0, "payer's change": 0, "after dust": 0,
	} {
		s := one(name)
		require.Equal(t, risk, *s.Risk, name)
		require.Equal(t, map[bool]string{true: "flagged", false: "clear"}[risk > 0], s.Verdict, name)
		require.NotEmpty(t, s.Reasons)
	}
	require.Equal(t, 4, *one("fourth", "--hops=4").Risk)
	require.EqualValues(t, 3*btc, one("payer").value("sanctions", "sending", 1))
	require.EqualValues(t, btc, one("second").value("sanctions", "receiving", 2))
	require.EqualValues(t, 7*btc-546, one("customer").value("exchange", "receiving", 1))
	require.EqualValues(t, 2*btc-546, one("payer").value("exchange", "sending", 2))
	direct := one("payee").Exposure[0]
	require.Equal(t, []string{paid[0].Hash.String(), address(t, out["listed"])}, []string{direct.Txid, direct.Counterparty})

	dusted := one("dusted")
	require.Equal(t, []any{0, "inconclusive", int64(546)}, []any{*dusted.Risk, dusted.Verdict, dusted.value("sanctions", "receiving", 1)})

	deposits := screen(a, paid[0].String(), topUp[0].String(), second[0].Hash.String(), neverStale)
	require.Equal(t, []int{100, 0, 13}, []int{*deposits[0].Risk, *deposits[1].Risk, *deposits[2].Risk})

	day := time.Unix(harness.One[harness.Block](a, "block", "4").Time, 0).UTC()
	require.Equal(t, 100, *one("payee", "--until", day.Format(time.DateOnly)).Risk)
	require.Equal(t, 0, *one("payee", "--since", day.AddDate(0, 0, 1).Format(time.DateOnly)).Risk)
	require.InDelta(t, 30_000, *one("payee", "--prices", file(t, "date,price", day.Format(time.DateOnly)+",30000")).Exposure[0].Fiat, 0)

	stale := screen(a, address(t, out["honest"]))[0]
	require.Equal(t, []any{"inconclusive", []string{"stale-tip"}}, []any{stale.Verdict, stale.Caveats})

	list := file(t, "Customers", "", "Name;Address", "a;"+address(t, out["payee"]), "b;=1+1", "c;12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S", "d;"+address(t, c.P2SH(0)))
	var caveats []string
	for _, s := range screen(a, "--file", list, neverStale)[1:] {
		require.Equal(t, []any{(*int)(nil), "inconclusive"}, []any{s.Risk, s.Verdict})
		caveats = append(caveats, s.Caveats...)
	}
	require.Equal(t, []string{"invalid", "other-network", "never-seen"}, caveats)
	require.Contains(t, a.OK("screen", "--file", list, "--csv").Stdout, "\n'=1+1,")

	a.OK("labels", "import", "--source", "list", "--replace", file(t, "address,category", address(t, out["honest"])+",scam"))
	require.Equal(t, 53, *one("payee").Risk, "the exposure of the old labels was kept")
}

func TestOFACAddressesInRealBlocks(t *testing.T) {
	a := harness.New(t)
	a.OK("labels", "import", realdata.Path(t, "labels/tagpacks/ofac.yaml"))
	var tagged []string
	for _, l := range harness.Lines[struct{ Address string }](a, "labels", "list", "--source", "ofac") {
		tagged = append(tagged, l.Address)
	}
	require.Greater(t, len(tagged), 100)
	for _, s := range screen(a, tagged...) { // with no graph at all
		require.Equal(t, 100, *s.Risk)
		require.Contains(t, s.Reasons[0], "sanctions")
	}
	a.Scan(realdata.Path(t, "mainnet/scattered"))
	a.OK("labels", "import", realdata.Path(t, "labels/ofac_XBT.txt"))
	var seen []screening
	for _, s := range screen(a, "--file", realdata.Path(t, "labels/ofac_XBT.txt")) {
		if !slices.Contains(s.Caveats, "invalid") {
			require.Equal(t, []any{100, "flagged"}, []any{*s.Risk, s.Verdict})
			if !slices.Contains(s.Caveats, "never-seen") {
				seen = append(seen, s)
			}
		}
	}
	require.Len(t, seen, 3)
	for _, s := range seen {
		require.Contains(t, s.Caveats, "partial-history")
		require.Positive(t, s.value("unknown", "receiving", 1))
	}
}

func TestPayersAndPayeesAreFlaggedButNotAnExchangesCustomers(t *testing.T) {
	dir, planted := harness.Simulate(t, simulate.Options{Transactions: 100_000, Seed: 63})
	a := harness.New(t)
	a.Scan(dir)
	// With the markets lawful, only the thefts can raise a risk.
	listed, err := os.ReadFile(filepath.Join(dir, simulate.LabelsFile))
	require.NoError(t, err)
	lawful := filepath.Join(t.TempDir(), simulate.LabelsFile)
	require.NoError(t, os.WriteFile(lawful, []byte(strings.ReplaceAll(string(listed), "dark_market", "market")), 0o600))
	a.OK("labels", "import", lawful)
	checked := 0
	for _, theft := range planted.Thefts {
		loot, deposit := theft.Route[0], theft.Route[len(theft.Route)-1]
		if theft.Mixer != "" {
			continue
		}
		seller := theft.Route[len(theft.Route)-2]
		a.OK("labels", "import", "--category", "theft", "--source", fmt.Sprint("theft-", checked), file(t, loot.Address, seller.Address))
		payer := harness.One[harness.Tx](a, "tx", loot.Txid).Inputs[0].Address
		both := screen(a, payer, deposit.Address)
		require.Positive(t, both[0].value("theft", "sending", 1))
		require.Positive(t, both[1].value("theft", "receiving", 1))
		require.Equal(t, []string{"flagged", "flagged"}, []string{both[0].Verdict, both[1].Verdict})

		// Whoever the exchange paid with those very coins, and anyone but a thief whom it ever paid.
		var customers []string
		for _, e := range ends(a, fmt.Sprint(deposit.Txid, ":", deposit.Vout), everyStop, "--hops", "12") {
			customers = append(customers, e.Address)
		}
		owners := map[string]uint32{}
		require.NoError(t, planted.EachHolding(func(h truth.Holding) error { owners[h.Address()] = h.Owner; return nil }))
		customers = slices.DeleteFunc(customers, func(c string) bool { return c == "" || int(owners[c]) < len(planted.Owners) })
		if len(customers) > 0 {
			for _, s := range screen(a, customers...) {
				require.Zero(t, *s.Risk, strings.Join(s.Reasons, "\n"))
				checked++
			}
		}
	}
	require.Positive(t, checked)
}

// A few subjects are screened from the transactions near them, and many against everybody's exposure.
func TestAFewSubjectsGetTheAnswersThatManyDo(t *testing.T) {
	t.Parallel()
	dir, planted := harness.Simulate(t, simulate.Options{Transactions: 30_000, Seed: 64})
	a, random := harness.New(t), rand.New(rand.NewPCG(64, 0))
	a.Scan(dir)
	var addresses, txids []string
	require.NoError(t, planted.EachHolding(func(h truth.Holding) error { addresses = append(addresses, h.Address()); return nil }))
	addresses = slices.DeleteFunc(addresses, func(address string) bool { return address == "" })
	random.Shuffle(len(addresses), func(i, j int) { addresses[i], addresses[j] = addresses[j], addresses[i] })
	for range 8 {
		txids = append(txids, harness.One[harness.Block](a, "block", fmt.Sprint(200+random.IntN(500))).Txids...)
	}
	coinJoin := harness.One[harness.Tx](a, "tx", planted.CoinJoins[truth.Whirlpool][0])
	a.OK("labels", "import", filepath.Join(dir, simulate.LabelsFile))
	a.OK("labels", "import", "--category", "scam", "--source", "drawn", file(t, slices.Concat(addresses[:300], txids[:20], []string{coinJoin.Inputs[0].Address})...))
	subjects := slices.Concat(addresses[280:800], txids[10:80], []string{txids[5] + ":0", coinJoin.Outputs[0].Address, coinJoin.Outputs[1].Address})

	many, few := a.OK(append([]string{"--json", "screen"}, subjects...)...).Stdout, ""
	for some := range slices.Chunk(subjects, 15) {
		few += a.OK(append([]string{"--json", "screen"}, some...)...).Stdout
	}
	require.Equal(t, strings.Split(many, "\n"), strings.Split(few, "\n"))
	for _, met := range []string{"over 3 hops from", "over 3 hops to", "in one entity with", "from the entity of", "other side of its CoinJoin", "which is listed under"} {
		require.Contains(t, many, met)
	}
}
