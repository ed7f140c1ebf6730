package cluster

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
)

func TestAClusterTrainsTheEmbeddedModel(t *testing.T) {
	t.Parallel()
	source, _ := harness.Simulate(t, simulate.Options{Seed: 8, Transactions: 20_000})
	r, alone := rigOn(t, source, Options{Models: true, Parsers: 1, Graphers: 1}), harness.New(t)
	for _, a := range []*harness.Assay{r.Assay, alone} {
		a.OK("labels", "import", filepath.Join(source, simulate.LabelsFile))
	}
	job := r.right(r.Detach("scan", "chain", "--train", "gbt", "--explain", "12").ID)
	r.keepHistory("scan-train", job.ID)
	alone.Scan(source, "--train", "gbt")
	require.Equal(t, harness.One[harness.Model](alone, "models", "show", "gbt").Weights, harness.One[harness.Model](r.Assay, "models", "show", job.Model).Weights)
	require.Equal(t, alone.OK("findings", "--kind", "score").Stdout, r.OK("findings", "--kind", "score").Stdout)

	require.Len(t, harness.Lines[harness.Explanation](r.Assay, "explain", "--model", "gbt", "--stored"), 12)
	more := r.ended(r.Detach("explain", "--model", "gbt", "--top", "15").ID, "done")
	require.Equal(t, 12, more.Stage("explain").Kept)
	r.keepHistory("explain", more.ID)

	r.keepHistory("train", r.ended(r.Detach("train", "tree").ID, "done").ID)
	r.keepHistory("score", r.ended(r.Detach("predict", "--model", "tree", "--findings").ID, "done").ID)
	studied := r.ended(r.Detach("study", "nonces").ID, "done").ID
	r.keepHistory("study", studied)
	require.Equal(t, alone.OK("study", "nonces", "--json").Stdout, r.OK("study", "show", studied, "--json").Stdout)
	r.Run("study", "nonces", filepath.Join(source, simulate.LabelsFile)).Expect(t, 1, "name one of this server's sources")
	r.Run("train", "gbt", "--elliptic", source).Expect(t, 1)
	r.Run("train", "gbt", "--elliptic", t.TempDir()).Expect(t, 1, "name one of this server's sources")
	walkServices(r, r.Gateway, r.Trainer, r.Explainers[0])
}
