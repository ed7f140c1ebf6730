package memo

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestKeepsTheLatestAndNoFailure(t *testing.T) {
	c := Cache[string, int]{Size: 2}
	calls := 0
	get := func(key string) int {
		v, err := c.Get(t.Context(), key, func() (int, error) { calls++; return calls, nil })
		require.NoError(t, err)
		return v
	}
	require.Equal(t, []int{1, 2, 1, 3, 1, 4}, []int{get("a"), get("b"), get("a"), get("c"), get("a"), get("b")})
	_, err := c.Get(t.Context(), "d", func() (int, error) { return 0, errors.ErrUnsupported })
	require.ErrorIs(t, err, errors.ErrUnsupported)
	require.Equal(t, 5, get("d"))
}
