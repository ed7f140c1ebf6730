package labels

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/script"
)

func TestALabelStaysOnItsNetwork(t *testing.T) {
	main, test, signet, regtest := &chaincfg.MainNetParams, &chaincfg.TestNet3Params, &chaincfg.SigNetParams, &chaincfg.RegressionNetParams
	for _, kind := range []script.Type{script.P2PKH, script.P2SH, script.P2WPKH} {
		key := append([]byte{byte(kind)}, make([]byte, 20)...)
		for _, written := range []*chaincfg.Params{main, test, regtest} {
			address, _ := script.Address(key, written)
			subject, err := ParseSubject(address)
			require.NoError(t, err)
			require.Equal(t, address, subject.String())
			for _, read := range []*chaincfg.Params{main, test, signet, regtest} {
				set := NewSet("1", read, []Tag{{subject, Label{Label: "A", Category: Scam}}})
				spelling, _ := script.Address(key, read)
				require.Equal(t, spelling == address, len(set.Of(key)) == 1, "%s on %s", address, read.Name)
				if (written == main) != (read == main) || spelling == address {
					require.Equal(t, spelling == address, set.HasIllicit())
				}
			}
		}
	}
}

func randomTags(r *rand.Rand, n int) (tags []Tag) {
	for range n {
		tags = append(tags, Tag{CoinbaseTag("aaaa"[:r.IntN(4)] + fmt.Sprint(r.IntN(12))), Label{
			Label: fmt.Sprint("é", r.IntN(2)), Source: "s", Category: []Category{"", Theft, Exchange}[r.IntN(3)],
			Confidence: 100 * r.IntN(2), WholeEntity: r.IntN(2) == 0, Origin: "xy"[r.IntN(3):], Actor: "z"[r.IntN(2):],
		}})
	}
	return Distinct(tags)
}

func TestATableGivesBackItsTags(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for n := range 100 {
		tags := randomTags(r, n)
		lists := NewSet("1", &chaincfg.MainNetParams, tags).lists
		require.ElementsMatch(t, tags, slices.Collect(lists.All()))
		want := map[Subject][]Label{}
		for _, tag := range tags {
			want[tag.Subject] = append(want[tag.Subject], tag.Label)
		}
		for subject, labels := range want {
			require.ElementsMatch(t, labels, lists.About(subject))
		}
		data := AppendTable(nil, tags)
		_, err := OpenTable(string(data[:r.IntN(len(data))]))
		require.Error(t, err)
	}
}

func TestMergingTwiceChangesNothingAndLosesNoCategory(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 100 {
		old, added := randomTags(r, 60), randomTags(r, 60)
		once := Merge(old, added)
		gained, lost := Difference(once, Merge(once, added))
		require.Zero(t, gained+lost)
		for _, tag := range slices.Concat(old, added) {
			require.True(t, slices.ContainsFunc(once, func(kept Tag) bool {
				return kept.Subject == tag.Subject && kept.Label.Label == tag.Label.Label && (tag.Category == "" || kept.Category == tag.Category)
			}))
		}
	}
}

func TestConflict(t *testing.T) {
	of := func(a, b Category) bool {
		return Conflict([]Label{{Label: "A", Category: a}, {Label: "B", Category: b}})
	}
	require.True(t, of(Exchange, Scam))
	require.True(t, of(Exchange, Sanctions))
	require.False(t, of(Sanctions, DarkMarket))
	require.False(t, of("", Scam))
	require.True(t, Conflict([]Label{{Actor: "a"}, {}, {Actor: "b"}}))
}

func TestTheLongestCoinbaseTagNamesThePool(t *testing.T) {
	set := NewSet("1", &chaincfg.MainNetParams, []Tag{{CoinbaseTag("Pool"), Label{Label: "short"}}, {CoinbaseTag("/BigPool/"), Label{Label: "long"}}})
	pool, _ := set.Pool([]byte("\x03\xff/BigPool/x"))
	require.Equal(t, "long", pool.Label)
	_, found := set.Pool([]byte("solo"))
	require.False(t, found)
}
