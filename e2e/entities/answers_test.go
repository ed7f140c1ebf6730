package entities

import (
	"testing"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/e2e/oracle"
)

// entity spells out the documented JSON.
type entity struct {
	Address, ID    string
	Seen           bool
	Size           int
	Labels         []label
	LabelsConflict bool   `json:"labels_conflict"`
	LabelsVersion  string `json:"labels_version"`
	Leads          []lead
	Members        []string
	NextPage       string `json:"next_page"`
	Totals         *totals
	Together       *bool
	OtherID        string `json:"other_id"`
	Path           []step
	Layers         *struct {
		Applied  []layer
		Settings map[string]int
		Entities int64
		Disputed int
		Refusals []struct {
			Step   step
			Reason string
		}
	}
}

type label struct{ Label, Via string }

type lead struct {
	Kind, Rule, Txid, Via string
	Chains                int
}

type step struct{ Txid, Rule, From, To string }

type layer struct {
	Name     string
	Merges   int64
	Large    int `json:"refused_both_large"`
	Labelled int `json:"refused_different_labels"`
}

type totals struct {
	Received       int64 `json:"received_sat"`
	Sent           int64 `json:"sent_sat"`
	Balance        int64 `json:"balance_sat"`
	Transactions   int
	First          struct{ Txid string } `json:"first_seen"`
	Last           struct{ Txid string } `json:"last_seen"`
	Payers, Payees side
}

type side struct {
	Count        int
	Unattributed int64 `json:"unattributed_sat"`
	Top          []neighbour
}

type neighbour struct {
	ID     string
	Value  int64 `json:"value_sat"`
	Labels []label
}

func entityOf(a *harness.Assay, address string, flags ...string) entity {
	a.TB.Helper()
	return harness.One[entity](a, append([]string{"entity", address}, flags...)...)
}

// ids gives the entity of each address.
func ids(a *harness.Assay, addresses []string, flags ...string) map[string]string {
	a.TB.Helper()
	found := map[string]string{}
	for _, e := range harness.Each[entity](a, "entity", addresses, append(flags, "--limit=0", "--totals=false")...) {
		found[e.Address] = e.ID
	}
	return found
}

// checkPath checks that the steps lead from one address to the other, and never twice through one.
func checkPath(t *testing.T, e entity, to string) {
	t.Helper()
	require.True(t, *e.Together)
	at, passed := e.Address, map[string]bool{}
	for _, s := range e.Path {
		require.Equal(t, at, s.From)
		require.False(t, passed[at])
		at, passed[at] = s.To, true
	}
	require.Equal(t, to, at)
}

func addressOf(out *wire.TxOut) string {
	_, address := oracle.Describe(out.PkScript, &chaincfg.RegressionNetParams)
	return address
}

// again pays an output's address another amount.
func again(out *wire.TxOut, value int64) *wire.TxOut { return wire.NewTxOut(value, out.PkScript) }
