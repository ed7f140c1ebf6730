package simulate_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/btcsuite/btcd/address/v2"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/internal/simulate"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

// identity is the script, with a bare key credited to its hash.
func identity(s []byte) string {
	if txscript.IsPayToPubKey(s) {
		s = slices.Concat([]byte{0x76, 0xa9, 20}, address.Hash160(s[1:len(s)-1]), []byte{0x88, 0xac})
	}
	return string(s)
}

type owners map[string]uint32

func (o owners) of(out *wire.TxOut) uint32 { return o[identity(out.PkScript)] }

func checkOwners(t *testing.T, c *chain) {
	t.Helper()
	owned, byAddress := owners{}, map[string]uint32{}
	must(0, c.truth.EachHolding(func(h truth.Holding) error {
		owned[identity(h.Script())] = h.Owner
		if text := h.Address(); text != "" {
			byAddress[text] = h.Owner
		}
		return nil
	}))
	onChain := map[string]bool{}
	for _, x := range c.txs {
		for _, out := range x.TxOut {
			if out.PkScript[0] == txscript.OP_RETURN {
				continue
			}
			id := identity(out.PkScript)
			if _, listed := owned[id]; !listed {
				t.Fatalf("script %x has no owner", out.PkScript)
			}
			onChain[id] = true
		}
	}
	if len(onChain) != len(owned) || int64(len(byAddress)) != c.summary.Addresses {
		t.Errorf("%d scripts on the chain, %d owned; %d addresses", len(onChain), len(owned), len(byAddress))
	}
	checkSharedInputs(t, c, owned)
	checkThefts(t, c, owned)

	rows := must(csv.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(c.dir, simulate.LabelsFile))))).ReadAll())
	if len(rows) < 15 || strings.Join(rows[0], ",") != "address,label,category" {
		t.Errorf("labels: %v", rows)
	}
	for _, row := range rows[1:] {
		if o := c.truth.Owner(byAddress[row[0]]); o.Name != row[1] || truth.Listed(o.Category) != row[2] || !strings.HasPrefix(o.Name, "Simulated") {
			t.Errorf("label %v is on an address of %+v", row, o)
		}
	}
}

func checkSharedInputs(t *testing.T, c *chain, owned owners) {
	t.Helper()
	var payJoins []string
	var trades int64
	for _, x := range c.txs {
		signers := map[uint32]bool{}
		for i, out := range x.spent {
			switch sighash(t, x.TxIn[i], out) {
			case txscript.SigHashSingle | txscript.SigHashAnyOneCanPay:
				if trades++; owned.of(x.TxOut[i]) != owned.of(out) {
					t.Errorf("%s does not pay the seller", x.id)
				}
			case txscript.SigHashAll, txscript.SigHashDefault:
				signers[owned.of(out)] = true
			default:
				t.Errorf("%s has an odd sighash", x.id)
			}
		}
		delete(signers, 0) // pay-to-anchor
		if len(signers) > 1 && x.family() == "" {
			payJoins = append(payJoins, x.id)
		}
	}
	if !slices.Equal(payJoins, c.truth.PayJoins) || trades != c.truth.Trades || trades == 0 {
		t.Errorf("%d transactions mix owners, %d are PayJoins; %d trades, not %d", len(payJoins), len(c.truth.PayJoins), trades, c.truth.Trades)
	}
}

func checkThefts(t *testing.T, c *chain, owned owners) {
	t.Helper()
	var mixed int
	for _, theft := range c.truth.Thefts {
		next := c.byID[theft.Route[0].Txid]
		good := owned.of(next.spent[0]) == theft.Victim
		var holder uint32
		for _, leg := range theft.Route {
			x := c.byID[leg.Txid]
			out := x.TxOut[leg.Vout]
			holder = owned.of(out)
			if leg.Step == truth.MixerPayout {
				m := c.truth.Mixers[slices.IndexFunc(c.truth.Mixers, func(m truth.PeelChain) bool { return m.Payouts[0] == theft.Mixer })]
				good = good && next.id == m.Sweeper && slices.Contains(m.Payouts, x.id) && holder == theft.Thief
				mixed++
			} else {
				good = good && x == next
			}
			good, next = good && out.Value == leg.Value && addressOf(out) == leg.Address, x.spentBy[leg.Vout]
		}
		if !good || holder != theft.Exchange || c.truth.Owner(holder).Category != truth.Exchange {
			t.Errorf("the chain does not bear out %+v", theft)
		}
	}
	if mixed == 0 || mixed == len(c.truth.Thefts) {
		t.Errorf("%d of %d thefts cross a mixer", mixed, len(c.truth.Thefts))
	}
}

func TestDamagedTruth(t *testing.T) {
	dir, _ := run(t, simulate.Options{Transactions: 5_000})
	must(0, os.Truncate(filepath.Join(dir, truth.OwnersFile), 1_000))
	if err := must(simulate.ReadTruth(dir)).EachHolding(func(truth.Holding) error { return nil }); err == nil {
		t.Error("a cut owners file reads as whole")
	}
	must(0, os.WriteFile(filepath.Join(dir, truth.File), []byte(`{"format":2}`), 0o600))
	if _, err := simulate.ReadTruth(dir); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("got %v, want an error about the format", err)
	}
}
