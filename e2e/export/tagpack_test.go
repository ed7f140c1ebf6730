package export

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
)

func checkTagPack(t *testing.T, a *harness.Assay) {
	type label struct {
		Address, Txid, Category string
		Illicit                 bool
		WholeEntity             bool `json:"whole_entity"`
		Confidence              int
	}
	dir, r := export(t, a, "tagpack", "--kind", "mixer,coinjoin,mixer-service,peel-chain,sweep")
	imported := harness.One[struct{ Imported, Skipped, Duplicates int64 }](a, "labels", "import", filepath.Join(dir, "findings.yaml"))
	require.Zero(t, imported.Skipped)
	require.Equal(t, r.Rows["tags"], imported.Imported+imported.Duplicates)

	categories := map[string]string{}
	for _, l := range harness.Lines[label](a, "labels", "list", "--all") {
		require.Equal(t, label{Address: l.Address, Txid: l.Txid, Category: l.Category, Confidence: 10}, l, "a lead is not illicit, and names no entity")
		if l.Category != "" {
			categories[l.Address+l.Txid] = l.Category
		}
	}
	want := map[string]string{}
	type finding struct {
		Kind     string
		Txids    []string
		Evidence struct{ Mixer struct{ Service []string } }
	}
	for _, f := range harness.Lines[finding](a, "findings") {
		for _, subject := range append(f.Txids, f.Evidence.Mixer.Service...) {
			want[subject] = f.Kind
		}
	}
	require.NotEmpty(t, want)
	require.Equal(t, want, categories)
}
