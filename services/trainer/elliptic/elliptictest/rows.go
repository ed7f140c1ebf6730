package elliptictest

import (
	"bytes"
	"context"
	"slices"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/internal/simulate/truth"
	"github.com/assay-btc/assay/services/parser/source"
	"github.com/assay-btc/assay/services/trainer/elliptic"
)

const (
	maxSteps   = 49
	stepBlocks = 18
	// firstSpend is the first height at which a coinbase is mature.
	firstSpend = 101
)

type row struct {
	id, step          int
	txid              chainhash.Hash
	class             string
	x                 [elliptic.Width]float64
	parents, children []*row
}

// coin is an output.
type coin struct {
	value  int64
	height int
	kind   script.Type
	key    string
	// maker is nil unless the transaction is in a step.
	maker *row
}

func readRows(dir string) ([]*row, error) {
	classes, err := readClasses(dir)
	if err != nil {
		return nil, err
	}
	plan, err := source.Survey(context.Background(), source.Request{Path: dir, From: -1, To: -1}, nil)
	if err != nil {
		return nil, err
	}
	reader, err := source.Open(plan.Dir)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	stride := max((len(plan.Blocks)-firstSpend)/maxSteps, stepBlocks)
	var rows []*row
	var raw block.Block
	unspent := map[wire.OutPoint]coin{}
	for height, at := range plan.Blocks {
		var b wire.MsgBlock
		if err := reader.Block(at, &raw); err != nil {
			return nil, err
		}
		if err := b.Deserialize(bytes.NewReader(raw.Raw)); err != nil {
			return nil, err
		}
		step := 1 + (height-firstSpend)/stride
		inStep := height >= firstSpend && (height-firstSpend)%stride < stepBlocks && step <= maxSteps
		for i, tx := range b.Transactions {
			var r *row
			txid := tx.TxHash()
			if inStep && i > 0 { // a coinbase is not spent within a step
				r = &row{step: step, txid: txid}
			}
			in, out := spend(unspent, tx, txid, coin{height: height, maker: r})
			if r != nil {
				r.class = classOf(in, classes)
				r.describe(tx, in, out)
				r.link(in)
				rows = append(rows, r)
			}
		}
	}
	return slices.DeleteFunc(rows, func(r *row) bool { return len(r.parents)+len(r.children) == 0 }), nil
}

// spend moves a transaction's coins, and gives them. Each new one starts as made.
func spend(unspent map[wire.OutPoint]coin, tx *wire.MsgTx, txid chainhash.Hash, made coin) (in, out []coin) {
	for _, input := range tx.TxIn {
		in = append(in, unspent[input.PreviousOutPoint])
		delete(unspent, input.PreviousOutPoint)
	}
	for i, output := range tx.TxOut {
		key, kind := script.AppendKey(nil, output.PkScript)
		made.value, made.kind, made.key = output.Value, kind, string(key)
		out, unspent[wire.OutPoint{Hash: txid, Index: uint32(i)}] = append(out, made), made
	}
	return in, out
}

func (r *row) link(in []coin) {
	for _, c := range in {
		if c.maker != nil && c.maker.step == r.step && !slices.Contains(r.parents, c.maker) {
			r.parents, c.maker.children = append(r.parents, c.maker), append(c.maker.children, r)
		}
	}
}

// readClasses gives the class of each named owner's keys.
func readClasses(dir string) (map[string]string, error) {
	t, err := truth.Read(dir)
	if err != nil {
		return nil, err
	}
	classes := map[string]string{}
	return classes, t.EachHolding(func(h truth.Holding) error {
		class := "2"
		switch t.Owner(h.Owner).Category {
		case truth.Wallet, truth.Nobody:
			return nil
		case truth.Thief, truth.Mixer:
			class = "1"
		}
		key, _ := script.AppendKey(nil, h.Script())
		classes[string(key)] = class
		return nil
	})
}

// classOf is the class that all the inputs have.
func classOf(in []coin, classes map[string]string) string {
	class := classes[in[0].key]
	if class == "" || slices.ContainsFunc(in, func(c coin) bool { return classes[c.key] != class }) {
		return "unknown"
	}
	return class
}
