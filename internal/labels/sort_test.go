package labels

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// An entity's labels come out of a map, so only Sort gives them an order.
func TestSortGivesOneOrderWhateverItIsGiven(t *testing.T) {
	t.Parallel()
	want := []Label{
		{Label: "gang", Category: Theft, Confidence: 10},
		{Label: "shop", Confidence: 90},
		{Label: "shop", Confidence: 50, Actor: "a", WholeEntity: true},
		{Label: "shop", Confidence: 50, Actor: "a"},
		{Label: "shop", Confidence: 50, Actor: "b"},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		got := slices.Clone(want)
		random.Shuffle(len(got), func(i, j int) { got[i], got[j] = got[j], got[i] })
		Sort(got)
		require.Equal(t, want, got)
	}
}
