package harness

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/simulate"
)

// Scan runs a scan that must succeed.
func (a *Assay) Scan(source string, flags ...string) Status {
	a.TB.Helper()
	return One[Status](a, append([]string{"scan", source}, flags...)...)
}

// Status reads the status.
func (a *Assay) Status() Status {
	a.TB.Helper()
	return One[Status](a, "status")
}

// Findings lists the findings of one kind.
func (a *Assay) Findings(kind string) []Finding {
	a.TB.Helper()
	return Lines[Finding](a, "findings", "--kind", kind)
}

// Answer is what must not depend on how a graph was built.
type Answer struct {
	Totals
	Digest       string
	MixerPayouts []Flagged
	Findings     string // as JSON, with all their evidence
}

// Answer reads the stored graph's.
func (a *Assay) Answer() Answer {
	a.TB.Helper()
	s := a.Status()
	return Answer{s.Totals, s.Digest, s.MixerPayouts, a.OK("findings", "--json").Stdout}
}

// Simulate writes a chain, by default of the smallest size, into a temporary folder.
func Simulate(tb testing.TB, o simulate.Options) (dir string, truth *simulate.Truth) {
	tb.Helper()
	o.Dir, o.Transactions = filepath.Join(tb.TempDir(), "chain"), max(o.Transactions, simulate.MinTransactions)
	_, err := simulate.Run(tb.Context(), o)
	require.NoError(tb, err)
	truth, err = simulate.ReadTruth(o.Dir)
	require.NoError(tb, err)
	return o.Dir, truth
}
