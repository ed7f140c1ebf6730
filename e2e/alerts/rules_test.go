package alerts

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/services/detector/screen"
)

func TestLabelsRaiseAndRetract(t *testing.T) {
	s := newStory(t)
	coins := s.Mint(s.to("thief", 8*btc), s.to("kin", btc), s.to("kin", 4*btc))
	loot := s.pay(coins[:2], s.to("ann", 2*btc), s.to("mule", 7*btc))
	s.pay(loot[1:], s.to("bob", 7*btc))
	s.scan()
	list := s.file("customers.csv", "Our customers", "Name;Address", "Ann;"+strings.ToUpper(s.address("ann")), "", "Bob;"+s.address("bob"), "Cy;"+s.address("cy"))
	id := s.watch("customers", "--file", list, "--category", "theft", "--from", "0")
	require.Equal(t, id, s.watch("customers", s.address("cy"), s.address("bob"), s.address("ann"), "--category", "Theft"))
	s.watch("loot", "--category", "theft", "--min-btc", "4")
	s.expect()

	s.OK("labels", "import", s.file("cases.csv", "address,label,category,whole_entity", s.address("thief")+",Raid,theft,true", s.address("cy")+",Raid,theft,false"))
	s.expect("raised customers: category ann +2 -0 @2 theft thief", "raised customers: exposure ann +2 -0 @2 theft thief",
		"raised customers: exposure bob +7 -0 @3 theft thief", "raised customers: exposure cy +0 -0 @0 theft")

	s.pay(coins[2:], s.to("bob", 4*btc))
	s.scan()
	s.expect("raised customers: category bob +4 -0 @4 theft kin", "raised loot: category +4 -0 @4 theft kin")

	s.OK("labels", "remove", s.address("thief"))
	s.expect("retracted labels customers: category ann +2 -0 @2 theft thief", "retracted labels customers: exposure ann +2 -0 @2 theft thief",
		"retracted labels customers: exposure bob +7 -0 @3 theft thief",
		"retracted labels customers: category bob +4 -0 @4 theft kin", "retracted labels loot: category +4 -0 @4 theft kin")

	require.Len(t, harness.Lines[alert](s.Assay, "alerts", "--watch", id, "--kind", "exposure", "--event", "retracted", "--address", s.address("bob")), 1)
	require.Len(t, harness.One[struct{ Addresses []string }](s.Assay, "watch", "list", id).Addresses, 3)
	s.OK("watch", "remove", id)
	s.OK("labels", "remove", "cases")
	s.expect()
	s.Run("watch", "remove", id).Expect(t, 1, "no such watch")
	s.Run("watch", "add", "12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S").Expect(t, 2, "address 1")
}

// One server scans block after block, and another store all at once.
func TestAnEntityGrowsFromTheBlockThatJoinsIt(t *testing.T) {
	s := newStory(t)
	once := *s
	once.Assay = harness.New(t)
	for _, s := range []*story{s, &once} {
		s.watch("entity", "--entity", s.address("ann"))
		s.watch("large", "--entity", s.address("ann"), "--min-btc", "5")
		s.watch("=any", "--min-btc", "9", "--from", "1")
	}
	s.serve()
	older := s.Mint(s.to("older", btc), s.to("older", 2*btc))
	own := s.Mint(s.to("ann", 6*btc))
	s.scan()
	s.pay(slices.Concat(own, older[:1]), s.to("shop", 4*btc), s.to("older", 3*btc))
	s.scan()
	s.pay(older[1:], s.to("shop", 2*btc))
	s.Mint(s.to("shop", 9*btc))
	s.scan()
	once.scan()
	for _, s := range []*story{s, &once} {
		s.expect("raised entity: payment ann +6 -0 @2", "raised large: payment ann +6 -0 @2", "raised entity: payment ann +3 -7 @3",
			"raised entity: payment ann +0 -2 @4", "raised =any: payment +9 -0 @5")
	}
	require.Equal(t, s.log, once.log)
	require.Contains(t, s.OK("alerts", "--csv").Stdout, ",'=any,")
}

func TestBadWatchesAreRefused(t *testing.T) {
	s := newStory(t)
	for problem, args := range map[string][]string{
		"name addresses":   {},
		"address 2":        {s.address("ann"), s.address("bob") + "x"},
		"8 decimals":       {"--min-btc", "1,5"},
		"not both":         {"--mixer", "--category", "theft"},
		"from 1 to 1000":   {"--mixer", "--entity"},
		"from must be":     {"--mixer", "--from", "-1"},
		"no-such-category": {"--category", "no-such-category"},
	} {
		s.Run(append([]string{"watch", "add"}, args...)...).Expect(t, 2, problem)
	}
	require.Empty(t, s.OK("watch", "list", "--json").Stdout)
	s.Run("alerts", "--kind", "other").Expect(t, 2, "payment, category")
}

// A few watched addresses are screened from the transactions near them, and many from the labels.
func TestExposureIsTheSameAmongManyWatchedAddresses(t *testing.T) {
	s := newStory(t)
	loot := s.pay(s.Mint(s.to("thief", 9*btc)), s.to("ann", 2*btc), s.to("mule", 7*btc))
	s.pay(loot[1:], s.to("bob", 7*btc))
	watched := []string{s.address("ann"), s.address("bob")}
	var others []*wire.TxOut
	for i := range screen.FewSubjects {
		others, watched = append(others, s.to(fmt.Sprint("other", i), btc)), append(watched, s.address(fmt.Sprint("other", i)))
	}
	s.Mint(others...)
	s.scan()
	s.OK("labels", "import", s.file("cases.csv", "address,label,category", s.address("thief")+",Raid,theft"))
	s.watch("few", watched[:2]...)
	s.expect("raised few: exposure ann +2 -0 @2 theft thief", "raised few: exposure bob +7 -0 @3 theft thief")
	s.watch("many", watched...)
	s.expect("raised many: exposure ann +2 -0 @2 theft thief", "raised many: exposure bob +7 -0 @3 theft thief")
}
