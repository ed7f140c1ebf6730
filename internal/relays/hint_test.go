package relays

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// usual is a listener with eight peers, of which p0 is first for a share of 800 transactions.
func usual(share float64) *Tally {
	t := &Tally{Records: 800, First: map[string]int64{"p0": int64(800 * share)}}
	for i := 1; i < 8; i++ {
		t.First[fmt.Sprint("p", i)] = int64(800 * (1 - share) / 7)
	}
	return t
}

// heard has a transaction a minute, first announced by each of these peers.
func heard(peers ...int) (txs [][]Sighting) {
	for i, peer := range peers {
		r := Record{Listener: "a", Peer: fmt.Sprint("p", peer), Seen: int64(i) * 60_000, Peers: 8}
		r.Tx[0] = byte(i)
		txs = append(txs, []Sighting{{r, usual(0.125), usual(0.125)}})
	}
	return txs
}

func TestAHintHasItsSupport(t *testing.T) {
	t.Parallel()
	h := Default.Judge(heard(0, 0, 3, 0, 0, 0))
	require.Equal(t, []any{"p0", 5, 6, 5, []string{"a"}}, []any{h.Peer, len(h.Agree), h.Seen, h.Announcements, h.Listeners})
	require.InDelta(t, 8*(6*7+1)/262144.0, h.Chance, 1e-12)
	require.Nil(t, Default.Judge(heard(0, 0, 0)), "one entity in 64 has such luck")
	require.NotNil(t, Default.Judge(heard(0, 0, 0, 0)))
}

func TestWhatMakesAHintMeaningless(t *testing.T) {
	t.Parallel()
	second := func(peer string, knows *Tally) func([]Sighting) []Sighting {
		return func(s []Sighting) []Sighting {
			other := Sighting{s[0].Record, knows, knows}
			other.Listener, other.Peer, other.Seen = "b", peer, other.Seen-3*3600_000
			return append(s, other)
		}
	}
	for name, c := range map[string]struct {
		change func([]Sighting) []Sighting
		hint   bool
	}{
		"one peer":                   {change: func(s []Sighting) []Sighting { s[0].Peers = 1; return s }},
		"first for most":             {change: func(s []Sighting) []Sighting { s[0].Ever = usual(0.51); return s }},
		"first for most in the hour": {change: func(s []Sighting) []Sighting { s[0].Hour = usual(0.9); return s }},
		"one burst":                  {change: func(s []Sighting) []Sighting { s[0].Seen /= 1000; return s }},
		"listeners that disagree":    {change: second("p1", usual(0.125))},
		"a hint from each listener":  {change: second("q", &Tally{800, map[string]int64{"q": 100}})},
		"clocks hours apart":         {change: second("p0", usual(0.125)), hint: true},
		"a listener of other peers":  {change: second("q", &Tally{800, map[string]int64{"q": 700}}), hint: true},
	} {
		txs := heard(make([]int, 20)...)
		for i := range txs {
			txs[i] = c.change(txs[i])
		}
		require.Equal(t, c.hint, Default.Judge(txs) != nil, name)
	}
}

func TestLuckRarelyGivesAHint(t *testing.T) {
	t.Parallel()
	random, hints := rand.New(rand.NewPCG(1, 2)), 0
	const entities = 2000
	for range entities {
		peers := make([]int, 3+random.IntN(6))
		for i := range peers {
			peers[i] = random.IntN(8)
		}
		if Default.Judge(heard(peers...)) != nil {
			hints++
		}
	}
	require.LessOrEqual(t, float64(hints), entities*Default.MaxChance)
}

func TestAPeerHasOneSpelling(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"192.0.2.1:08333": "192.0.2.1:8333", "[::ffff:192.0.2.1]:8333": "192.0.2.1:8333", "2001:DB8:0::1": "2001:db8::1",
		"[2001:db8::1]:1": "[2001:db8::1]:1", "Node.Example:8333": "node.example:8333",
		"": "", "192.0.2.1:0": "", "192.0.2.1:": "", "192.0.2": "", "=cmd()": "", "192.0.2.1:99999": "",
	} {
		got, err := ParsePeer(text)
		require.Equal(t, want, got, text)
		require.Equal(t, want == "", err != nil, text)
	}
}
