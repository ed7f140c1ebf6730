package alerts

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

const btc = craft.BTC

type alert struct {
	ID, Event, Kind, Address, Txid, Category, Counterparty, Reason string
	AlertID                                                        string `json:"alert_id"`
	Watch                                                          string `json:"watch_name"`
	Received                                                       int64  `json:"received_sat"`
	Sent                                                           int64  `json:"sent_sat"`
	Sequence, Height, Risk                                         int
}

// story is a chain whose addresses have names, and a store that scans it.
type story struct {
	*craft.Chain
	*harness.Assay
	t       *testing.T
	scripts map[string][]byte
	names   map[string]string
	log     []alert
}

func newStory(t *testing.T) *story {
	t.Parallel()
	return &story{Chain: craft.New(), Assay: harness.New(t), t: t, scripts: map[string][]byte{}, names: map[string]string{}}
}

func (s *story) to(name string, value int64) *wire.TxOut {
	if s.scripts[name] == nil {
		s.scripts[name] = s.P2WPKH(0).PkScript
		s.names[s.address(name)] = name
	}
	return wire.NewTxOut(value, s.scripts[name])
}

func (s *story) address(name string) string {
	_, addresses, _, err := txscript.ExtractPkScriptAddrs(s.to(name, 0).PkScript, &chaincfg.RegressionNetParams)
	require.NoError(s.t, err)
	return addresses[0].EncodeAddress()
}

// pay mines one transaction.
func (s *story) pay(coins []wire.OutPoint, outputs ...*wire.TxOut) []wire.OutPoint {
	tx := craft.Spend(coins, outputs...)
	s.Mine(10*time.Minute, tx)
	return craft.Coins(tx)
}

func (s *story) idle(blocks int) {
	for range blocks {
		s.Mine(10 * time.Minute)
	}
}

func (s *story) scan(flags ...string) { s.Scan(s.Write(s.t), flags...) }

func (s *story) watch(name string, args ...string) (id string) {
	return harness.One[struct{ ID string }](s.Assay, append([]string{"watch", "add", "--name", name}, args...)...).ID
}

func (s *story) file(name string, lines ...string) string {
	path := filepath.Join(s.t.TempDir(), name)
	require.NoError(s.t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	return path
}

// fresh gives the events since the last call.
func (s *story) fresh() []alert {
	events := harness.Lines[alert](s.Assay, "alerts", "--after", fmt.Sprint(len(s.log)))
	for _, a := range events {
		s.log = append(s.log, a)
		require.Equal(s.t, len(s.log), a.Sequence)
	}
	return events
}

// expect checks the events since the last call, in any order. Amounts are in bitcoins.
func (s *story) expect(want ...string) {
	s.t.Helper()
	var got []string
	for _, a := range s.fresh() {
		line := fmt.Sprintf("%s %s %s: %s %s +%g -%g @%d %s %s", a.Event, a.Reason, a.Watch, a.Kind, s.names[a.Address],
			float64(a.Received)/btc, float64(a.Sent)/btc, a.Height, a.Category, s.names[a.Counterparty])
		got = append(got, strings.Join(strings.Fields(line), " "))
	}
	require.ElementsMatch(s.t, want, got)
}

// serve has a server own the store, so that it runs the later commands.
func (s *story) serve() *harness.Process {
	server := s.Start("serve", "--listen", "127.0.0.1:0")
	require.True(s.t, server.Await(`"ready"`, 1), server.Stderr())
	return server
}
