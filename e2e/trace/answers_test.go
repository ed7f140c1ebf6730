package trace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
)

type end struct {
	Txid, Address, Reason string
	Vout, Hops            int
	Taint                 int64    `json:"taint_sat"`
	Fiat                  *float64 `json:"taint_fiat"`
	StoppedAt             string   `json:"stopped_at"`
	Candidates            []struct {
		Txid string
		Vout int
	}
}

func (e end) outpoint() string { return fmt.Sprint(e.Txid, ":", e.Vout) }

type summary struct {
	Start    int64 `json:"start_sat"`
	End      int64 `json:"end_sat"`
	Fees     int64 `json:"fees_sat"`
	Open     int64 `json:"open_sat"`
	CutShort bool  `json:"cut_short"`
	Outputs  int64 `json:"outputs_followed"`
}

type exposure struct {
	Category, Direction, Txid, Counterparty string
	Hops, Risk                              int
	Value                                   int64    `json:"value_sat"`
	Fiat                                    *float64 `json:"value_fiat"`
}

type screening struct {
	Subject, Address, Verdict string
	Risk                      *int
	Caveats, Reasons          []string
	Exposure                  []exposure
}

// value is the exposure of one category, direction and distance.
func (s screening) value(category, direction string, hops int) int64 {
	for _, e := range s.Exposure {
		if e.Category == category && e.Direction == direction && e.Hops == hops {
			return e.Value
		}
	}
	return 0
}

const everyStop = "--through=service,unnamed-service,coinjoin,mixer"

func ends(a *harness.Assay, args ...string) []end {
	a.TB.Helper()
	return harness.Lines[end](a, append([]string{"trace"}, args...)...)
}

func summarize(a *harness.Assay, args ...string) summary {
	a.TB.Helper()
	return harness.One[summary](a, append([]string{"trace", "--summary"}, args...)...)
}

func screen(a *harness.Assay, args ...string) []screening {
	a.TB.Helper()
	return harness.Lines[screening](a, append([]string{"screen"}, args...)...)
}

func address(t *testing.T, out *wire.TxOut) string {
	_, addresses, _, err := txscript.ExtractPkScriptAddrs(out.PkScript, &chaincfg.RegressionNetParams)
	require.NoError(t, err)
	return addresses[0].EncodeAddress()
}

func file(t *testing.T, lines ...string) string {
	path := filepath.Join(t.TempDir(), "list.csv")
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	return path
}
