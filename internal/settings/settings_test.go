package settings_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/settings"
)

func TestChangesAddUpAndLeaveTheRest(t *testing.T) {
	stored, err := settings.Change(nil, map[string]string{"mixer.min_length": "40", "coinjoin.wasabi1.launch": "2020-01-02"})
	require.NoError(t, err)
	stored, err = settings.Change(stored, map[string]string{"entities.shared_above": "+4", "mixer.min_input": "9007199254740993"})
	require.NoError(t, err)

	want, err := settings.Parse(nil)
	require.NoError(t, err)
	want.Mixer.MinLength, want.Mixer.MinInput, want.CoinJoin.Wasabi1.Launch, want.Entities.SharedAbove = 40, 1<<53+1, "2020-01-02", 4
	got, err := settings.Parse(stored)
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func TestAListIsSetWhole(t *testing.T) {
	stored, err := settings.Change(nil, map[string]string{"coinjoin.whirlpool.pools": "[100000, 1000000]"})
	require.NoError(t, err)
	got, err := settings.Parse(stored)
	require.NoError(t, err)
	require.Equal(t, []int64{100_000, 1_000_000}, got.CoinJoin.Whirlpool.Pools)
}

func TestABadChangeIsNamed(t *testing.T) {
	for _, c := range []struct{ name, value, named string }{
		{"mixer.nonsense", "1", "mixer.nonsense"},
		{"mixer", "1", `"mixer"`},
		{"", "1", "no setting"},
		{"mixer.min_length", "many", "many"},
		{"mixer.min_length", "1.5", "1.5"},
		{"mixer.min_length", "null", "null"},
		{"mixer.min_length", "[3]", "[3]"},
		{"mixer.min_length", "1", "min_length"},
		{"mixer.min_ratio", "0", "min_ratio"},
		{"mixer.min_median_gap", "81", "min_median_gap"},
		{"entities.shared_above", "-1", "shared_above"},
		{"coinjoin.wasabi1.launch", "soon", "launch"},
		{"coinjoin.whirlpool.pools", "[1,", "pools"},
	} {
		_, err := settings.Change(nil, map[string]string{c.name: c.value})
		require.ErrorContains(t, err, c.named)
	}
}

func TestStoredSettingsOfAnotherReleaseAreRefused(t *testing.T) {
	_, err := settings.Parse([]byte(`{"mixer": {"from_the_future": 1}}`))
	require.ErrorContains(t, err, "from_the_future")
}
