package graphs

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/memory"
)

func TestNoSettingAllowsMoreMemoryThanThereIs(t *testing.T) {
	t.Parallel()
	require.Equal(t, memory.Total()/2, Allowed(0))
	require.EqualValues(t, 3<<20, Allowed(3))
	require.Equal(t, memory.Total()>>20<<20, Allowed(math.MaxInt))
}
