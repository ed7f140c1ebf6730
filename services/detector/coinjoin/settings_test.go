package coinjoin

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// defaultsByName returns the defaults as JSON values under dotted names.
func defaultsByName(t *testing.T) map[string]json.RawMessage {
	text, err := json.Marshal(Defaults())
	require.NoError(t, err)
	var top map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(text, &top))
	named := map[string]json.RawMessage{}
	for name, value := range top {
		var family map[string]json.RawMessage
		if json.Unmarshal(value, &family) != nil {
			named[name] = value
		}
		for field, value := range family {
			named[name+"."+field] = value
		}
	}
	return named
}

func TestDefaultsAreDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/methods/coinjoins.md")
	require.NoError(t, err)
	for name, value := range defaultsByName(t) {
		require.Contains(t, string(page), fmt.Sprintf("| `%s` | `%s` |", name, value))
	}
}

func TestValidateNamesTheSetting(t *testing.T) {
	require.NoError(t, Defaults().Validate())
	for edit, want := range map[string]string{
		`{"unknown_input_penalty": 40}`:           "joinmarket.small_confidence is 40",
		`{"whirlpool": {"max_inputs": 4}}`:        "whirlpool.max_inputs is 4, and must be from 5",
		`{"whirlpool": {"pools": [100000, 0]}}`:   "whirlpool.pools is 0",
		`{"wasabi1": {"max_denomination": 1}}`:    "wasabi1.max_denomination",
		`{"wasabi1": {"confidence": 300}}`:        "wasabi1.confidence",
		`{"wasabi2": {"launch": "June 2022"}}`:    "wasabi2.launch",
		`{"wasabi2": {"standard_percent": 100}}`:  "wasabi2.standard_percent",
		`{"joinmarket": {"min_denomination": 0}}`: "joinmarket.min_denomination",
	} {
		s := Defaults()
		require.NoError(t, json.Unmarshal([]byte(edit), &s))
		require.ErrorContains(t, s.Validate(), want)
	}
}

func TestWasabi2Has78StandardValues(t *testing.T) {
	s := Defaults().Wasabi2
	require.Len(t, s.standardValues(), 78)
}
