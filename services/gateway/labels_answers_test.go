package gateway

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
)

// Pictures name and colour an address after its first label.
func TestAnEntitysIllicitLabelComesBeforeAnAddressesOwn(t *testing.T) {
	t.Parallel()
	shop := labels.Label{Label: "shop", Category: labels.Market, Confidence: 90}
	gang := labels.Label{Label: "gang", Category: labels.Ransomware, Confidence: 20, WholeEntity: true}
	shared := gang
	shared.Via = "the first address"
	placed := &labels.Placed{
		ByAddress: map[schema.Pos][]labels.Label{1: {gang}, 2: {shop}},
		ByEntity:  map[schema.Pos][]labels.Label{1: {shared}},
	}
	want := []bearer{{1, []labels.Label{gang}}, {2, []labels.Label{shared, shop}}, {3, []labels.Label{shared}}}
	require.Equal(t, want, bearersAmong(placed, []schema.Pos{1, 2, 3, 4}, []schema.Pos{1, 1, 1, 4}))
	require.Equal(t, []labels.Label{shop}, placed.ByAddress[2])
}
