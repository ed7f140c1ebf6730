package actors

import (
	"io"
	"testing"

	"github.com/assay-btc/assay/internal/simulate/forge"
)

// Full blocks take more transactions than a test can decode, so this checks the
// plan's weights. Package forge holds those against real bytes.
func TestFullBlocks(t *testing.T) {
	const blocks, transactions = 800, 699 * 2_500
	w := NewWorld(Config{Transactions: transactions, Blocks: blocks, Seed: 1})
	var b forge.Block
	for w.height < 260 {
		b.Txs, b.Inputs, b.Outputs = b.Txs[:0], b.Inputs[:0], b.Outputs[:0]
		if err := w.Plan(&b, io.Discard); err != nil {
			t.Fatal(err)
		}
		if w.weight > 3_990_000 {
			t.Fatalf("height %d may weigh %d", w.height, w.weight)
		}
	}
	if n := len(b.Txs) + 1; n < 2_490 || n > 2_510 {
		t.Errorf("%d transactions in a full block", n)
	}
	var paid int
	for _, s := range w.services {
		if s.main != 0 {
			paid++
		}
	}
	if paid < 180 {
		t.Errorf("only %d named owners have an address", paid)
	}
}

func TestUnplantedChainsStayShort(t *testing.T) {
	w := NewWorld(Config{Transactions: 5_000, Blocks: 800})
	w.block, w.height = new(forge.Block), firstPlot
	o := w.anyWallet()
	head := coin{owner: o.id, Coin: forge.Coin{Value: 100 * btc}}
	var run, longest, anomalies int
	for range 200 {
		w.begin(o, head)
		w.pay(o.fresh(), dust)
		w.payRest(o.fresh().hold())
		head = w.send()[0]
		if len(w.draft.outputs) == 2 {
			run++
			longest = max(longest, run)
		} else if anomalies++; anomalies%lastAnomaly == 0 {
			run = 0
		}
	}
	if longest != mostPeels {
		t.Errorf("the longest chain has %d candidates, want %d", longest, mostPeels)
	}
}
