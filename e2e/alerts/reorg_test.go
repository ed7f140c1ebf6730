package alerts

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

func TestAnAlertFollowsItsTransactionThroughReorgs(t *testing.T) {
	s := newStory(t)
	coins := s.Mint(s.P2WPKH(btc), s.P2WPKH(2*btc), s.P2WPKH(3*btc))
	kept, dropped, hidden := craft.Spend(coins[:1], s.to("ann", btc)), craft.Spend(coins[1:2], s.to("ann", 2*btc)), craft.Spend(coins[2:], s.to("ann", 3*btc))
	second, third := s.Fork(), s.Fork()
	s.idle(1)
	s.scan()
	s.watch("w", s.address("ann"))
	s.Mine(time.Minute, kept, dropped)
	s.scan()
	s.expect("raised w: payment ann +1 -0 @3", "raised w: payment ann +2 -0 @3")

	s.Chain = second
	s.Mine(time.Minute, hidden) // below where the watch began
	s.idle(250)
	s.Mine(time.Minute, kept)
	s.scan()
	s.expect("retracted reorg w: payment ann +2 -0 @3", "raised w: payment ann +3 -0 @2", "moved w: payment ann +1 -0 @253")
	require.Equal(t, s.log[1].AlertID, s.log[2].AlertID)
	require.Equal(t, s.log[0].AlertID, s.log[4].AlertID)

	s.scan("--rescan", "--to", "100")
	s.expect()

	s.Chain = third
	s.Mine(time.Minute, dropped, kept)
	s.idle(260)
	s.scan()
	s.expect("retracted reorg w: payment ann +3 -0 @2", "restored w: payment ann +2 -0 @2", "moved w: payment ann +1 -0 @2")
	require.Equal(t, s.log[1].AlertID, s.log[6].AlertID)

	backup, before := filepath.Join(t.TempDir(), "backup"), s.OK("alerts", "--json").Stdout
	s.OK("backup", backup)
	s.Assay = harness.New(t)
	s.OK("restore", backup)
	s.pay(craft.Coins(kept), s.to("bob", btc))
	s.scan("--rescan")
	require.Equal(t, before, s.OK("alerts", "--json", "--limit", "8").Stdout)
	s.expect("raised w: payment ann +0 -1 @263")
}

func TestAMixersPayoutsFollowItsVerdict(t *testing.T) {
	s := newStory(t)
	s.watch("all", "--mixer")
	s.watch("ann", "--mixer", s.address("ann"))
	s.watch("large", "--mixer", "--min-btc", "0.011")
	value := int64(100 * btc)
	front := s.Mint(s.P2SH(value))
	payOut := func(n int, gap time.Duration, to string) {
		for range n {
			value -= btc / 100
			tx := craft.Spend(front, s.to(to, btc/100), s.P2SH(value))
			s.Mine(gap, tx)
			front = craft.Coins(tx)[1:]
		}
	}
	tally := func() map[string]int {
		s.scan()
		counts := map[string]int{}
		for _, a := range s.fresh() {
			counts[a.Event+" "+a.Reason+" "+a.Watch+" "+s.names[a.Address]]++
		}
		return counts
	}
	payOut(1, 30*time.Minute, "ann")
	payOut(51, 30*time.Minute, "bob")
	require.Empty(t, tally())

	short, shortFront, shortValue := s.Fork(), front, value
	payOut(1, 30*time.Minute, "cy")
	require.Equal(t, map[string]int{"raised  all ann": 1, "raised  ann ann": 1, "raised  all bob": 51, "raised  all cy": 1}, tally())

	s.Chain, front, value = short, shortFront, shortValue
	s.idle(2)
	require.Equal(t, map[string]int{"retracted verdict all ann": 1, "retracted verdict ann ann": 1, "retracted verdict all bob": 51, "retracted reorg all cy": 1}, tally())

	payOut(1, 10*time.Minute, "di")
	require.Equal(t, map[string]int{"restored  all ann": 1, "restored  ann ann": 1, "restored  all bob": 51, "raised  all di": 1}, tally())

	payOut(60, time.Minute, "ed") // too fast for a mixer
	require.Equal(t, map[string]int{"retracted verdict all ann": 1, "retracted verdict ann ann": 1, "retracted verdict all bob": 51, "retracted verdict all di": 1}, tally())
}
