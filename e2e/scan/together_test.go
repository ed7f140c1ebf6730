package scan

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

// slowBlocks, one to a task, log more than a pipe holds before they are parsed: 240 bytes each, against 64 KiB.
const slowBlocks = 400

func slowScan(source string) []string { return []string{"scan", source, "-v", "--range-size", "1"} }

// startSlowScan returns a scan that has begun to parse, and cannot end before its Wait.
func startSlowScan(a *harness.Assay, source string) *harness.Process {
	a.TB.Helper()
	return a.StartHeld(".parse.", slowScan(source)...)
}

// readTogether runs the same query in several processes at once.
func readTogether(a *harness.Assay, want string, query ...string) {
	a.TB.Helper()
	var readers []*harness.Process
	for range 6 {
		readers = append(readers, a.Start(query...))
	}
	for _, reader := range readers {
		require.Equal(a.TB, want, reader.Wait().Expect(a.TB, 0).Stdout)
	}
}

func TestQueriesAndASecondScanWhileAScanRuns(t *testing.T) {
	t.Parallel()
	n, a := craft.NewNode(t, 50+slowBlocks), harness.New(t)
	a.Scan(n.Dir, "--to", "50")
	before := a.Answer()
	query := append([]string{"tx", "--json"}, harness.One[harness.Block](a, "block", "50").Txids...)
	unspent := a.OK(query...).Stdout
	readTogether(a, unspent, query...)

	first := startSlowScan(a, n.Dir)
	require.Equal(t, "running", a.Status().Job.State)
	require.Equal(t, before, a.Answer())
	readTogether(a, unspent, query...)
	a.Run("block", "51").Expect(t, 1, "not in the graph")

	n.Grow(0, 3)
	second := a.Start("scan", n.Dir)
	require.True(t, second.Await("Waiting for another command", 1))
	first.Wait().Expect(t, 0, fmt.Sprintf("Added %d blocks", slowBlocks))
	second.Wait().Expect(t, 0, "Added 3 blocks")
	require.Equal(t, harness.Fresh(t, n.Dir), a.Answer())
	require.NotEqual(t, unspent, a.OK(query...).Stdout)
}

func TestReadersSeeWholeGraphsThroughRescans(t *testing.T) {
	t.Parallel()
	n, a := craft.NewNode(t, 100), harness.New(t)
	a.Scan(n.Dir)
	query := []string{"tx", "--json"}
	for _, b := range harness.Lines[harness.Block](a, "block", "10", "50", "90") {
		query = append(query, slices.Concat(slices.Repeat([][]string{b.Txids}, 20)...)...)
	}
	want := a.OK(query...).Stdout
	for _, shards := range []string{"1", "5", "2"} {
		scan := a.Start("scan", n.Dir, "--rescan", "--shards", shards)
		readTogether(a, want, query...)
		scan.Wait().Expect(t, 0)
	}
}

func TestCtrlC(t *testing.T) {
	t.Parallel()
	n, a := craft.NewNode(t, slowBlocks), harness.New(t)
	scan := startSlowScan(a, n.Dir)
	s := a.Status()
	require.Equal(t, []any{"running", "", int64(0)}, []any{s.Job.State, s.Digest, s.Blocks})
	a.Run("block", "0").Expect(t, 1, "no graph yet")

	scan.Signal(os.Interrupt)
	done := scan.Wait().Expect(t, 1, "run the same command").Tasks()
	a.Run("status").Expect(t, 1, "no graph yet")
	for _, task := range a.Run(slowScan(n.Dir)...).Expect(t, 0, "Resuming parse").Tasks() {
		require.NotContains(t, done, task)
	}
	require.Equal(t, harness.Fresh(t, n.Dir), a.Answer())
}
