package scan

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
)

func TestWrongUsageExits2AndMakesNothing(t *testing.T) {
	t.Parallel()
	a, source := harness.New(t), craft.NewNode(t, 1).Dir
	for _, line := range []string{
		"nonsense", "status --nonsense", "status extra", "status --json --csv", "scan", "tx", "simulate",
		"scan SOURCE --shards 0", "scan SOURCE --shards 257", "scan SOURCE --from 5 --to 4", "scan SOURCE --from -1",
		"scan SOURCE --range-size big", "scan SOURCE --network moon", "scan SOURCE --set mixer.nonsense=1", "scan SOURCE --set mixer.min_length=1",
		"findings --kind nonsense", "address x --limit 10001", "simulate --out SOURCE --transactions 5",
	} {
		t.Run(line, func(t *testing.T) {
			a := harness.New(t)
			r := a.Run(strings.Split(strings.ReplaceAll(strings.ReplaceAll(line, " ", "\n"), "SOURCE", source), "\n")...)
			require.Empty(t, r.Expect(t, 2, "assay: ", "--help").Stdout)
			require.NoDirExists(t, a.Data)
		})
	}
	require.Contains(t, a.OK("--help").Stdout, "findings")
	a.Run("status").Expect(t, 1, "assay scan")
	require.NoDirExists(t, a.Data)
}

func TestQueriesThatFindNothing(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	a.Scan(craft.NewNode(t, 5).Dir)
	unknown := strings.Repeat("ab", 32)
	a.Run("tx", unknown).Expect(t, 1, unknown, "blocks 0 to 5")
	a.Run("tx", "abc").Expect(t, 1, "64 hexadecimal digits")
	a.Run("block", unknown).Expect(t, 1, "not in the graph")
	a.Run("block", "4294967295").Expect(t, 1, "not in the graph")
	a.Run("address", "1Q2TWHE3GMdB6BZKafqwxXtWAWgFt5Jvm3").Expect(t, 1, "regtest")
	require.NotContains(t, a.Run("address", "\x1b[2J").Expect(t, 1).Stderr, "\x1b")
	require.False(t, harness.One[harness.Address](a, "address", "bcrt1qw508d6qejxtdg4y5r3zarvary0c5xw7kygt080").Seen)
	require.Empty(t, a.Findings("mixer"))

	r := a.Run("block", "1", "6", "2", "--json").Expect(t, 1, "argument 2")
	require.Equal(t, 2, strings.Count(r.Stdout, "\n"), "the others are still answered")
	txid := harness.One[harness.Block](a, "block", "1").Txids[0]
	require.Equal(t, txid, harness.One[harness.Tx](a, "tx", " "+strings.ToUpper(txid)+"\n").Txid)
}

func TestVariablesSetFlags(t *testing.T) {
	t.Parallel()
	a, source := harness.New(t), craft.NewNode(t, 20).Dir
	data := a.Data
	a.Data = ""
	a = a.With("ASSAY_DATA="+data, "ASSAY_SHARDS=2", "ASSAY_TO=10", "ASSAY_RANGE_SIZE=1", "ASSAY_VERBOSE=true")
	require.Contains(t, a.OK("scan", source).Tasks(), "parse.10")
	require.DirExists(t, data)
	s := a.Status()
	require.Equal(t, []any{2, int64(10)}, []any{s.Shards, s.Height})
	require.EqualValues(t, 15, a.Scan(source, "--to", "15").Height, "a flag overrules its variable")
	require.True(t, strings.HasPrefix(a.With("ASSAY_JSON=1").OK("status").Stdout, "{"))
	require.True(t, strings.HasPrefix(a.With("ASSAY_JSON=1").OK("status", "--csv").Stdout, "network,"), "and a format overrules the other's")
	a.With("ASSAY_SHARDS=many").Run("scan", source).Expect(t, 2, "ASSAY_SHARDS")
}

func TestCSVHasWhatJSONHas(t *testing.T) {
	t.Parallel()
	a, source := harness.New(t), filepath.Join(t.TempDir(), "chain")
	table := func(args ...string) (rows []map[string]string) {
		records, err := csv.NewReader(strings.NewReader(a.OK(append(args, "--csv")...).Stdout)).ReadAll()
		require.NoError(t, err)
		for _, record := range records[1:] {
			row := map[string]string{}
			for i, name := range records[0] {
				row[name] = record[i]
			}
			rows = append(rows, row)
		}
		return rows
	}
	made := harness.One[simulate.Summary](a, "simulate", "--out", source, "--transactions", "5000", "--seed", "61")
	require.Equal(t, made.Tip, table("scan", source)[0]["tip"])
	again := table("simulate", "--out", source+"2", "--transactions", "5000", "--seed", "61")
	require.Equal(t, []any{1, made.Tip, "5000"}, []any{len(again), again[0]["tip"], again[0]["transactions"]})
	findings, rows := harness.Lines[harness.Finding](a, "findings"), table("findings")
	require.Len(t, rows, len(findings))
	for i, f := range findings {
		require.Equal(t, []any{f.ID, f.Kind, f.Txids}, []any{rows[i]["id"], rows[i]["kind"], strings.Fields(rows[i]["txids"])})
	}
	require.Equal(t, findings[:7], harness.Lines[harness.Finding](a, "findings", "--limit", "7"))
	require.Len(t, table("block", "1", "2"), 2)
	require.Empty(t, table("status")[0]["job"], "null is an empty cell")
}

func TestDataFolders(t *testing.T) {
	t.Parallel()
	source := craft.NewNode(t, slowBlocks).Dir
	t.Run("a long and odd path", func(t *testing.T) {
		a := harness.New(t)
		a.Data = filepath.Join(a.Data, strings.Repeat("long ", 40)+"é", "what?#%20 it's", strings.Repeat("x", 100))
		scan := startSlowScan(a, source)
		require.Equal(t, "running", a.Status().Job.State)
		scan.Wait().Expect(t, 0)
		require.EqualValues(t, slowBlocks, a.Status().Height)
	})
	t.Run("the default", func(t *testing.T) {
		a := harness.New(t)
		home := filepath.Dir(a.Data)
		a.Data = ""
		require.Contains(t, a.OK("scan", source).Stdout, "\n  assay findings --kind mixer\n")
		require.EqualValues(t, slowBlocks, a.Status().Height)
		entries, err := os.ReadDir(home)
		require.NoError(t, err)
		require.Len(t, entries, 1)
	})
	t.Run("one that holds other files", func(t *testing.T) {
		a := harness.New(t)
		a.Data = source
		a.Run("scan", source).Expect(t, 1, source)
		require.NoDirExists(t, filepath.Join(source, "shards"))
	})
}

func TestDemo(t *testing.T) {
	t.Parallel()
	a, source := harness.New(t), craft.NewNode(t, 20).Dir
	a.Run("demo", "--no-serve").Expect(t, 0, "simulated")
	require.Contains(t, a.OK("findings", "--kind", "mixer").Stdout, "a lead, not proof")
	a.Run("demo", "--no-serve").Expect(t, 0, "Added 0 blocks")

	a.Scan(source)
	want := harness.Fresh(t, source)
	require.Equal(t, want, a.Answer(), "a real scan replaces the demo")
	a.Run("demo", "--no-serve").Expect(t, 1, source, "--data")
	require.Equal(t, want, a.Answer(), "the demo never replaces a real scan")
}
