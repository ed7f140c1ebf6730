package addresses

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
)

func TestEntitiesOfOneNameAreOneParty(t *testing.T) {
	t.Parallel()
	of := func(owner string, c labels.Category, entity schema.Pos) holding {
		return holding{claim: claim{owner, c}, entity: entity}
	}
	require.Equal(t, []schema.Pos{1, 1, 1, 1, 4, 5, 6}, parties([]holding{
		of("a", labels.Exchange, 3), of("a", labels.Exchange, 2), of("b", labels.Exchange, 2), of("b", labels.Exchange, 1), of("c", labels.Exchange, 4),
		of("a list of scams", labels.Scam, 5), of("a list of scams", labels.Scam, 6),
	}))
}

func TestClaims(t *testing.T) {
	t.Parallel()
	require.Equal(t, claim{"id", labels.Pool}, claimOf([]labels.Label{{Label: "name"}, {Actor: "id", Category: labels.Pool}}))
	require.Zero(t, claimOf([]labels.Label{{Label: "a", Category: labels.Pool}, {Label: "a", Category: labels.Exchange}}))
	require.Zero(t, claimOf([]labels.Label{{Label: "Unknown"}, {Label: "class 1", Category: labels.TrainingIllicit}}))
}
