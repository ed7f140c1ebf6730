package scan

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

const (
	low, high = 20 * time.Minute, 80 * time.Minute
	second    = time.Second
)

// Each case returns the payouts that must be flagged, or nil. The first of a
// chain's gaps comes before its first payout, so 53 payouts have 52 that count.
var mixerCases = map[string]func(p *peel) []string{
	"53 steps":                     func(p *peel) []string { return p.pay(53, pace).payouts },
	"52 steps":                     func(p *peel) []string { return none(p.pay(52, pace)) },
	"a median of 20":               func(p *peel) []string { return p.pay(53, low).payouts },
	"a median under 20":            func(p *peel) []string { return none(p.pay(53, low-second)) },
	"a median of 80":               func(p *peel) []string { return p.pay(53, high).payouts },
	"a median over 80":             func(p *peel) []string { return none(p.pay(53, high+second)) },
	"two middles that make 20":     func(p *peel) []string { return p.pay(53, low-second, low+second).payouts },
	"two middles that miss 20":     func(p *peel) []string { return none(p.pay(53, low-2*second, low+second)) },
	"two middles that make 80":     func(p *peel) []string { return p.pay(53, high-second, high+second).payouts },
	"two middles that miss 80":     func(p *peel) []string { return none(p.pay(53, high-second, high+2*second)) },
	"some times go back":           func(p *peel) []string { return p.pay(53, pace, pace, -time.Hour).payouts },
	"half the times go back":       func(p *peel) []string { return none(p.pay(53, pace, -pace)) },
	"three anomalies count":        func(p *peel) []string { return p.pay(20, pace).stray(2).pay(20, pace).stray(1).pay(10, pace).payouts },
	"the fourth anomaly ends it":   func(p *peel) []string { return none(p.pay(20, pace).stray(2).pay(20, pace).stray(2).pay(30, pace)) },
	"a new chain after the fourth": func(p *peel) []string { return p.pay(10, pace).stray(4).pay(53, pace).payouts[10:] },
	"trailing anomalies":           func(p *peel) []string { return none(p.pay(52, pace).stray(3)) },
	"a ratio of 5": func(p *peel) []string {
		p = newPeel(p.Chain, 60*btc, p.keep)
		return p.payOnce(pace, 10*btc).pay(52, pace).payouts
	},
	"a ratio under 5": func(p *peel) []string {
		p = newPeel(p.Chain, 60*btc-1, p.keep)
		return none(p.payOnce(pace, 10*btc).pay(52, pace))
	},
	"a last input over 1 BTC": func(p *peel) []string { return newPeel(p.Chain, btc+52*payout+1, p.keep).pay(53, pace).payouts },
	"a last input of 1 BTC":   func(p *peel) []string { return none(newPeel(p.Chain, btc+52*payout, p.keep).pay(53, pace)) },
	"two P2SH outputs": func(p *peel) []string {
		p.payouts = append(p.payouts, p.step(pace, p.P2SH(payout)))
		return p.pay(52, pace).payouts
	},
	"another type": func(p *peel) []string { return newPeel(p.Chain, 100*btc, (*craft.Chain).P2WPKH).pay(53, pace).payouts },
	"four inputs are an anomaly": func(p *peel) []string {
		coins := p.smallCoins(3)
		p.pay(30, pace).gather(coins)
		return p.pay(30, pace).payouts
	},
	"five inputs are a sweeper": func(p *peel) []string {
		coins := p.smallCoins(4)
		p.pay(30, pace).gather(coins)
		return none(p.pay(30, pace))
	},
	"the older of two that converge goes on": func(p *peel) []string {
		p.pay(25, pace)
		p.gather(p2shPeel(p.Chain).pay(40, pace).front)
		return p.pay(27, pace).payouts
	},
	"the younger goes on if the older has ended": func(p *peel) []string {
		p.pay(5, pace).stray(3).pay(5, pace)
		younger := p2shPeel(p.Chain).pay(40, pace)
		younger.gather(p.front)
		return younger.pay(12, pace).payouts
	},
}

func none(*peel) []string { return nil }

func TestMixerRuleAtItsEdges(t *testing.T) {
	t.Parallel()
	c, want, caseAt := craft.New(), map[string][]string{}, []string{""}
	for _, name := range slices.Sorted(maps.Keys(mixerCases)) {
		if payouts := mixerCases[name](p2shPeel(c)); payouts != nil {
			want[name] = payouts
		}
		caseAt = append(caseAt, slices.Repeat([]string{name}, len(c.Blocks)-len(caseAt))...)
	}
	source, a := c.Write(t), harness.New(t)
	a.Scan(source)
	got := map[string][]string{}
	for _, f := range harness.Lines[struct {
		Height int
		Txids  []string
	}](a, "findings", "--kind", "mixer") {
		got[caseAt[f.Height]] = append(got[caseAt[f.Height]], f.Txids...)
	}
	for name := range mixerCases {
		require.Equal(t, want[name], got[name], name)
	}

	stepwise := harness.New(t)
	var heights []int
	for height := c.Height() % 131; height <= c.Height(); height += 131 {
		heights = append(heights, height)
	}
	require.Positive(t, scanTo(stepwise, source, heights))
	require.Equal(t, a.Answer(), stepwise.Answer())
}

func TestNewBlocksWithdrawAVerdictAndAReorgRestoresIt(t *testing.T) {
	t.Parallel()
	a, p := harness.New(t), p2shPeel(craft.New()).pay(52, pace)
	flags := func(p *peel, want []string) {
		t.Helper()
		source := p.Write(t)
		s := a.Scan(source)
		var got []string
		for _, f := range a.Findings("mixer") {
			got = append(got, f.Txids...)
		}
		require.Equal(t, want, got)
		require.Equal(t, harness.Flagged{Rule: "p2sh", Transactions: int64(len(want))}, s.MixerPayouts[0])
		require.Equal(t, harness.Fresh(t, source), a.Answer())
	}
	flags(p, nil)
	flags(p, p.pay(1, pace).payouts)
	rival := p.fork()
	flags(p.pay(60, time.Minute), nil)
	for range 61 {
		rival.Mine(time.Minute)
	}
	flags(rival, rival.payouts)
}
