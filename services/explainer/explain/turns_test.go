package explain

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/registry"
)

func TestFurtherRequestsWaitTheirTurn(t *testing.T) {
	for range cap(turns) {
		done, err := takeTurn(t.Context())
		require.NoError(t, err)
		t.Cleanup(done)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Row(ctx, registry.Loaded{}, nil, 0, Options{})
	require.ErrorIs(t, err, context.Canceled)
	_, err = Summary(ctx, registry.Loaded{}, nil, nil)
	require.ErrorIs(t, err, context.Canceled)
}
