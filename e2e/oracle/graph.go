package oracle

import (
	"cmp"
	"encoding/hex"

	"github.com/btcsuite/btcd/blockchain"
	"github.com/btcsuite/btcd/btcutil/v2"
	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/e2e/harness"
)

// graph is every answer about a window.
type graph struct {
	Window
	coinJoins map[string]string // family by txid
	coins     map[wire.OutPoint]*coin

	totals harness.Totals
	blocks []harness.Block
	txs    []*harness.Tx
	owners
}

type coin struct {
	height      int
	value       int64
	kind, owner string
	address     string
	output      *harness.Output // nil below the window
}

func newGraph(chain Chain, w Window, coinJoins map[string]string) *graph {
	g := &graph{Window: w, coinJoins: coinJoins, coins: map[wire.OutPoint]*coin{}, owners: owners{byName: map[string]*owner{}}}
	for height, b := range chain {
		for _, tx := range b.Transactions {
			if height >= w.From || w.Undo {
				g.mint(height, tx)
			}
		}
		if height >= w.From {
			g.addBlock(int64(height), b)
		}
	}
	t, tip := &g.totals, g.blocks[len(g.blocks)-1]
	t.Network, t.From, t.Height, t.Tip = "regtest", int64(w.From), tip.Height, tip.Hash
	t.Blocks, t.Transactions, t.CoinJoins = int64(len(g.blocks)), int64(len(g.txs)), int64(len(coinJoins))
	t.Addresses, t.Entities = g.finish(w.From > 1)
	return g
}

func (g *graph) mint(height int, tx *wire.MsgTx) {
	id := tx.TxHash()
	for i, out := range tx.TxOut {
		c := &coin{height: height, value: out.Value}
		if c.kind, c.address = Describe(out.PkScript, &chaincfg.RegressionNetParams); c.kind != "op_return" {
			c.owner = cmp.Or(c.address, scriptName(out.PkScript))
		}
		g.coins[wire.OutPoint{Hash: id, Index: uint32(i)}] = c
	}
}

func (g *graph) addBlock(height int64, b *wire.MsgBlock) {
	// Within a block, the addresses that inputs bring from below the window are the oldest.
	for _, tx := range b.Transactions {
		for _, in := range tx.TxIn {
			if c := g.coins[in.PreviousOutPoint]; c != nil && c.height < g.From {
				g.see(c)
			}
		}
	}
	answer := harness.Block{
		Height: height, Hash: b.BlockHash().String(), Previous: b.Header.PrevBlock.String(), Time: b.Header.Timestamp.Unix(),
		Size: int64(b.SerializeSize()), Weight: blockchain.GetBlockWeight(btcutil.NewBlock(b)),
	}
	for i, msg := range b.Transactions {
		tx := &harness.Tx{
			Txid: msg.TxID(), Height: height, Time: answer.Time, Coinbase: i == 0, Version: uint32(msg.Version), LockTime: msg.LockTime,
			Size: int64(msg.SerializeSize()), Weight: blockchain.GetTransactionWeight(btcutil.NewTx(msg)),
			Fee: new(int64), Inputs: []harness.Input{}, CoinJoin: g.coinJoins[msg.TxID()],
		}
		if g.addOutputs(tx, msg); i > 0 {
			g.addInputs(tx, msg)
		}
		g.txs, answer.Txids = append(g.txs, tx), append(answer.Txids, tx.Txid)
	}
	g.blocks = append(g.blocks, answer)
}

func (g *graph) addOutputs(tx *harness.Tx, msg *wire.MsgTx) {
	id := msg.TxHash()
	tx.Outputs = make([]harness.Output, len(msg.TxOut))
	for i, out := range msg.TxOut {
		c := g.coins[wire.OutPoint{Hash: id, Index: uint32(i)}]
		c.output = &tx.Outputs[i]
		if *c.output = (harness.Output{Address: c.address, Type: c.kind, Value: c.value}); c.address == "" {
			c.output.Script = hex.EncodeToString(out.PkScript)
		}
		if g.totals.Outputs++; c.owner != "" {
			o := g.see(c)
			o.movement(tx).Received += c.value
			o.Received, o.Balance = o.Received+c.value, o.Balance+c.value
		}
	}
}

func (g *graph) addInputs(tx *harness.Tx, msg *wire.MsgTx) {
	var fee int64
	var signers []*owner
	for _, in := range msg.TxIn {
		input := harness.Input{Txid: in.PreviousOutPoint.Hash.String(), Vout: in.PreviousOutPoint.Index, Sequence: in.Sequence}
		c := g.coins[in.PreviousOutPoint]
		if g.totals.Inputs++; c == nil || c.output == nil {
			g.totals.EarlierInputs++
		}
		if c == nil {
			g.totals.UnresolvedInputs++
			tx.Fee, tx.Inputs = nil, append(tx.Inputs, input)
			continue
		}
		input.Address, input.Type, input.Value = c.address, c.kind, &c.value
		fee, tx.Inputs = fee+c.value, append(tx.Inputs, input)
		o := g.see(c)
		o.movement(tx).Sent += c.value
		if o.Sent += c.value; c.output != nil {
			c.output.SpentBy, o.Balance = tx.Txid, o.Balance-c.value
		}
		if tx.CoinJoin == "" && c.kind != "anchor" && c.kind != "nonstandard" && !anyoneCanPay(in, c.kind) {
			signers = append(signers, o)
		}
	}
	join(signers)
	for _, out := range msg.TxOut {
		fee -= out.Value
	}
	if tx.Fee == nil {
		g.totals.UnknownFees++
	} else {
		*tx.Fee, g.totals.Fees = fee, g.totals.Fees+fee
	}
}
