package trace

import (
	"strings"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

func TestLinksToAListAreNeverClear(t *testing.T) {
	s := newStory(t)
	m := s.Mint(s.to("listed", btc), s.to("kin", btc), s.to("kin", btc), s.to("victim", btc),
		s.to("listed deposit", btc), s.to("other deposit", btc), s.to("exchange", btc),
		s.to("gang", btc), s.to("gang's other", btc), s.to("gang", btc), s.to("listed", btc),
		s.to("joiner", btc), s.to("second joiner", btc), s.to("third joiner", btc))
	s.pay(m[:2], s.to("payee", 2*btc))
	fromKin := s.pay(m[2:3], s.to("kin's payee", btc))
	theft := s.pay(m[3:4], s.to("thief", btc))
	s.pay(m[4:7], s.to("customer", 3*btc))
	s.pay(m[7:9], s.to("gang's payee", 2*btc))
	withinGang := s.pay(m[9:10], s.to("gang's other", btc))
	join := s.pay(m[11:], s.to("listed", btc/2), s.to("a", btc/2), s.to("b", btc/2), s.to("c", btc/3), s.to("d", btc/4), s.to("e", btc/5))
	a := harness.New(t)
	dir := s.Write(t)
	a.Scan(dir)
	require.Len(t, a.Findings("coinjoin"), 1)
	a.OK("labels", "import", file(t, "address,txid,category,whole_entity", s.address("listed")+",,sanctions", s.address("listed deposit")+",,sanctions",
		s.address("exchange")+",,exchange", s.address("gang")+",,ransomware,true", ","+theft[0].Hash.String()+",theft"))

	linked := map[string]string{
		s.address("kin"):         "in one entity with " + s.address("listed"),
		s.address("kin's payee"): fromKin[0].Hash.String() + " from the entity of " + s.address("listed"),
		fromKin[0].String():      "from the entity of " + s.address("listed"),
		s.address("thief"):       theft[0].Hash.String() + ", which is listed under theft",
		s.address("joiner"):      join[0].Hash.String() + " has " + s.address("listed"),
	}
	for subject, reason := range linked {
		got := screen(a, subject, neverStale)[0]
		require.Equal(t, []any{0, "inconclusive", []string{"linked"}}, []any{*got.Risk, got.Verdict, got.Caveats}, reason)
		require.Contains(t, got.Reasons[0], reason)
	}
	for _, got := range screen(a, s.address("other deposit"), s.address("victim"), neverStale) {
		require.Equal(t, "clear", got.Verdict, got.Reasons)
	}
	require.Equal(t, 81, *screen(a, withinGang[0].String())[0].Risk, "a deposit to a listed entity")
	require.Equal(t, []string{"no-activity"}, screen(a, s.address("payee"), "--until=2015-01-01")[0].Caveats)

	a.Scan(dir, "--rescan")
	for _, period := range []string{"--hops=3", "--since=2015-01-01"} {
		twice := screen(a, s.address("payee"), s.address("listed"), s.address("payee"), period)
		require.Equal(t, []int{50, 100}, []int{*twice[0].Risk, *twice[1].Risk})
		require.Equal(t, twice[0], twice[2])
	}
}

func TestAMixersChainHidesNoDirectPayment(t *testing.T) {
	c := craft.New()
	kept := c.P2SH(100 * btc)
	coin := c.Mint(kept)[:1]
	var payers, payees []string
	for range 60 {
		payer, payout := kept, c.P2WPKH(btc/10)
		kept = c.P2SH(kept.Value - btc/10)
		tx := craft.Spend(coin, kept, payout)
		c.Mine(30*time.Minute, tx)
		coin, payers, payees = craft.Coins(tx)[:1], append(payers, address(t, payer)), append(payees, address(t, payout))
	}
	a := harness.New(t)
	a.Scan(c.Write(t))
	require.NotEmpty(t, a.Findings("mixer"))
	a.OK("labels", "import", "--category=sanctions", file(t, payers[30]))
	got := screen(a, payees[30], payees[31])
	require.Equal(t, []any{100, int64(btc / 10)}, []any{*got[0].Risk, got[0].value("sanctions", "receiving", 1)})
	require.Zero(t, *got[1].Risk, "exposure went on along the mixer's chain")
	require.Contains(t, got[1].Caveats, "obscured")
}

func TestNoRowOfAFileIsDroppedSilently(t *testing.T) {
	const one, two = "12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S", "1Q2TWHE3GMdB6BZKafqwxXtWAWgFt5Jvm3"
	a := harness.New(t)
	a.OK("labels", "import", "--category=scam", file(t, one))
	for _, lines := range [][]string{{one, one + " " + two}, {one, one + "," + two}, {"address", one + "," + two}, {"a," + one, two + "," + one}} {
		a.Run("screen", "--file", file(t, lines...)).Expect(t, 1, "line 2: "+two)
	}
	require.Len(t, screen(a, "--file", file(t, "address,refund to", one+","+two)), 1)

	list := file(t, one[:20], one, "#N/A", "# "+two, two+" a note")
	var subjects []string
	for _, s := range screen(a, "--file", list) {
		subjects = append(subjects, s.Subject)
	}
	require.Equal(t, one+" #N/A "+two, strings.Join(subjects, " "))
	a.Run("screen", "--file", list).Expect(t, 0, "titles or comments: line 1 4")
}

// Each payee of one wide transaction has a share in each of its inputs.
func TestManySubjectsOfOneWideTransaction(t *testing.T) {
	s := newStory(t)
	var minted, paid []*wire.TxOut
	for i := range 5000 {
		minted = append(minted, s.to([]string{"casino", "casino", "casino", "casino", "listed"}[i%5], 1_000_000))
	}
	var subjects []string
	for i := range 100 {
		paid = append(paid, s.P2WPKH(50_000_000))
		subjects = append(subjects, address(t, paid[i]))
	}
	s.pay(s.Mint(minted...), paid...)
	a := harness.New(t)
	a.Scan(s.Write(t))
	a.OK("labels", "import", file(t, "address,category,whole_entity", s.address("casino")+",gambling,false", s.address("listed")+",sanctions"))
	for _, got := range screen(a, subjects...) {
		require.Equal(t, []int64{40_000_000, 10_000_000}, []int64{got.value("gambling", "receiving", 1), got.value("sanctions", "receiving", 1)})
	}
}
