package explain

import (
	"testing"

	"github.com/stretchr/testify/require"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func TestTheDrawnEdgesLeadToTheFocus(t *testing.T) {
	t.Parallel()
	far, island, near := &assayv1.EdgeValue{From: "c", To: "b"}, &assayv1.EdgeValue{From: "x", To: "y"}, &assayv1.EdgeValue{From: "b", To: "a"}
	require.Equal(t, []*assayv1.EdgeValue{near, far}, joined("a", []*assayv1.EdgeValue{far, island, near}))
}
