package alerts

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
)

func TestAWatchWorksOnAGraphWithGaps(t *testing.T) {
	t.Parallel()
	a, dir, blocks := harness.New(t), t.TempDir(), realdata.Glob(t, "mainnet/run-831328", "831*")
	add := func(file string) {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, filepath.Base(file)), data, 0o600))
	}
	add(blocks[0])
	add(blocks[2])
	require.EqualValues(t, 1, a.Scan(dir).MissingBlocks)
	const busy = "bc1qr35hws365juz5rtlsjtvmulu97957kqvr3zpw3"
	before := harness.One[harness.Address](a, "address", busy).Transactions
	a.OK("watch", "add", busy)
	add(blocks[6])
	a.Scan(dir)
	added := harness.One[harness.Address](a, "address", busy).Transactions - before
	require.Positive(t, added)
	require.Len(t, harness.Lines[alert](a, "alerts"), int(added))
}
