package labels

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
)

func TestBadRowsAreReportedAndASecondImportChangesNothing(t *testing.T) {
	t.Parallel()
	a, path := harness.New(t), file(t, "cases.csv", "address,label,category", one+",A,hack", "oops,B,scam", one+",A,theft", two+",C,")
	a.Run("labels", "import", path).Expect(t, 0, path+": line 3: skipped: not a Bitcoin address", "no category")
	again := importing(a, path)
	require.Equal(t, []int64{2, 1, 1, 0, 1}, []int64{again.Imported, again.Skipped, again.Duplicates, again.Added, again.Uncategorized})
	require.Regexp(t, "^1-", again.Version)
	require.Equal(t, 3, again.Problems[0].Line)

	importing(a, path, "--category", "scam")
	require.Equal(t, []label{{Address: two, Label: "C", Source: "cases", Category: "scam"}}, listing(a, two))
	a.Run("labels", "import", path, "--category", "scum").Expect(t, 2, "not a category")
}

func TestReplaceDelistsKeepsHistoryAndNeverWipes(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	importing(a, file(t, "monday.txt", one, two), "--source", "list", "--category", "sanctions")
	before := listing(a, "--all")
	require.Len(t, before, 2)

	folder := filepath.Dir(file(t, "good.txt", one))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "empty.txt"), nil, 0o600))
	for _, bad := range []string{file(t, "a.txt"), file(t, "a.txt", "<html>Not found</html>"), file(t, "a.json", `["`+one+`",`), "missing.txt", folder} {
		a.Run("labels", "import", bad, "--source", "list", "--category", "sanctions", "--replace").Expect(t, 1, "nothing was imported")
	}
	tuesday := file(t, "tuesday.txt", one)
	a.Run("labels", "import", tuesday, "--source", "list", "--replace").Expect(t, 1, "--category")
	require.Equal(t, before, listing(a, "--all"))

	require.EqualValues(t, 1, importing(a, tuesday, "--source", "list", "--category", "sanctions", "--replace").Removed)
	require.Empty(t, listing(a, two))
	a.Run("labels", "remove", "--source", "list", "oops").Expect(t, 2, "not a Bitcoin address")
	a.OK("labels", "remove", "list")
	a.Run("labels", "remove", one).Expect(t, 1, "no such label")
	type change struct {
		Action         string
		Added, Removed int
	}
	require.Equal(t, []change{{"remove", 0, 1}, {"replace", 0, 1}, {"import", 2, 0}}, harness.Lines[change](a, "labels", "list", "--history"))

	importing(a, file(t, "list.csv", a.OK("labels", "list", "--source", "list", "--at", "1", "--csv").Stdout))
	require.Equal(t, before, listing(a, "--all"))
}

func TestConflictsShowAndTextStaysText(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	importing(a, file(t, "a.csv", "address,label,category", one+",=1+1,exchange", two+",B,exchange"))
	require.EqualValues(t, 1, importing(a, file(t, "b.csv", "address,label,category", one+",\x1b[2JA,scam")).Conflicts)
	require.Equal(t, []label{{one, "\x1b[2JA", "b", "scam", "", true}, {one, "=1+1", "a", "exchange", "", true}}, listing(a, "--conflicts"))
	require.NotContains(t, a.OK("labels", "list", "--all").Stdout, "\x1b")
	require.Contains(t, a.OK("labels", "list", "--all", "--csv").Stdout, ",'=1+1,")

	a.OK("labels", "remove", one, "--source", "b")
	require.Empty(t, listing(a, "--conflicts"))
	require.Len(t, listing(a, "--all"), 2)
}

func TestPublicListsImportInOneStep(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	all := importing(a, realdata.Path(t, "labels"))
	require.Equal(t, []int64{234_625, 3471}, []int64{all.Imported, all.Skipped})
	require.Regexp(t, "^1-", all.Version)
	for source, want := range map[string]int{"ofac": 387, "ofac_XBT": 434} {
		require.Len(t, listing(a, "--source", source, "--category", "sanctions"), want)
	}
	distinct := map[string]bool{} // over two pages
	for _, l := range listing(a, "--source", "sextortion_excello") {
		distinct[l.Address] = true
	}
	require.Len(t, distinct, 12_521)

	a.Scan(realdata.Path(t, "mainnet/run-831328"))
	block := harness.One[struct{ Pool label }](a, "block", "831328")
	require.Equal(t, label{Label: "Foundry USA", Source: "mempool-pools-v2", Category: "pool"}, block.Pool)
	require.Equal(t, "sanctions", labelsOf(a, "address", "3K35dyL85fR9ht7UgzPfd1gLRRXQtNTqE3")[0].Category)
}
