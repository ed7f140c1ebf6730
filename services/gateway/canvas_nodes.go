package gateway

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/trace"
	"github.com/assay-btc/assay/services/gateway/canvas"
)

func outpointID(txid string, vout uint32) string { return txid + ":" + strconv.Itoa(int(vout)) }

// strandNodes are the nodes of a strand's coins and transactions, by position.
type strandNodes struct {
	coins, txs map[schema.Pos]*assayv1.DrawnNode
	flows      map[schema.Pos]*assayv1.TracedOutput
}

func (n *strandNodes) of(c trace.Coin) *assayv1.DrawnNode { return n.coins[canvas.Key(&c)] }

// stopKinds are the stops that are drawn as nodes.
var stopKinds = map[trace.Reason]string{trace.Mixer: canvas.Mixer, trace.CoinJoin: canvas.CoinJoin}

// draw adds a strand's nodes and edges to the sheet.
func (d *drawer) draw(ctx context.Context, t *traced) error {
	n := new(strandNodes)
	if err := cmp.Or(d.addCoins(ctx, t, n), d.addTxs(ctx, t, n)); err != nil {
		return err
	}
	// join takes its nodes in the order of the trace.
	join := func(a, b *assayv1.DrawnNode, taint int64) {
		if t.Backward {
			a, b = b, a
		}
		d.sheet.Edges = append(d.sheet.Edges, &assayv1.DrawnEdge{From: a.Id, To: b.Id, Strand: t.index, TaintSat: taint, Guess: t.PickedAt != nil})
	}
	reached := func(c trace.Coin, taint int64, through, reason *string) {
		flow := n.flows[canvas.Key(&c)]
		flow.TaintSat, flow.Through, flow.Reason = taint, through, reason
		canvas.Mark(n.of(c), t.index, taint).Reason = reason
	}
	passed := map[*assayv1.DrawnNode]int64{}
	for _, m := range t.moves {
		if tx := n.txs[m.Tx]; m.Leaves {
			join(tx, n.of(m.Coin), m.Taint)
			passed[n.of(m.Coin)] = m.Taint
		} else {
			join(n.of(m.Coin), tx, m.Taint)
			reached(m.Coin, m.Taint, &tx.Id, nil)
			canvas.Mark(tx, t.index, m.Taint)
		}
	}
	for _, e := range t.ends {
		reached(e.Coin, e.Taint, nil, new(e.Reason.String()))
		if stop := n.txs[e.Next]; stopKinds[e.Reason] != "" {
			stop.Kind = stopKinds[e.Reason]
			canvas.Mark(stop, t.index, e.Taint).Reason = new(e.Reason.String())
			join(n.of(e.Coin), stop, e.Taint)
		}
	}
	if root, err := d.addRoot(ctx, t, n); err != nil {
		return err
	} else if root != nil {
		for _, c := range t.starts {
			// What has come round from another start is counted once, on the edge that brought it.
			if coin := n.of(c); c.Value > passed[coin] && t.Backward && root.Kind != canvas.Address {
				join(coin, root, c.Value)
			} else if c.Value > passed[coin] {
				join(root, coin, c.Value-passed[coin])
			}
		}
	} else if t.PickedAt != nil && d.sheet.Find(t.Start) != nil {
		join(d.sheet.Find(*t.PickedAt), d.sheet.Find(t.Start), 0)
	}
	if d.req.GetFlows() {
		for _, key := range slices.Sorted(maps.Keys(n.flows)) {
			t.Flows = append(t.Flows, n.flows[key])
		}
		t.Command = canvas.Command(t.Strand, d.req.GetLimits(), t.period.Since)
	}
	return d.offer(ctx, t, n)
}

// addRoot marks a start that stands for many coins: an address, or a transaction that the
// trace does not cross. It returns its node if that has yet to be joined to them.
func (d *drawer) addRoot(ctx context.Context, t *traced, n *strandNodes) (*assayv1.DrawnNode, error) {
	at, isDeposit, _ := parseDeposit(t.Start)
	if isDeposit && (at.vout >= 0 || t.Backward && d.sheet.Find(t.Start) != nil) || len(n.coins) == 0 {
		return nil, nil
	}
	root := d.sheet.Find(t.Start)
	joined := root != nil && !isDeposit
	if root == nil && isDeposit {
		tx, err := d.findTx(ctx, t.Start)
		if err != nil {
			return nil, err
		}
		if err := d.addTxsAt(ctx, []schema.Pos{tx}, n); err != nil {
			return nil, err
		}
		root = n.txs[tx]
	} else if root == nil {
		held := t.starts[slices.IndexFunc(t.starts, func(c trace.Coin) bool { return n.of(c) != nil })]
		root = d.sheet.Add(&assayv1.DrawnNode{Id: t.Start, Kind: canvas.Address, Address: &t.Start, Labels: n.of(held).Labels})
	}
	if canvas.Mark(root, t.index, t.Summary.StartSat); joined {
		return nil, nil
	}
	return root, nil
}

func (d *drawer) addCoins(ctx context.Context, t *traced, n *strandNodes) error {
	coins := graph.Column(t.ends, func(e *trace.End) trace.Coin { return e.Coin })
	for _, m := range t.moves {
		if !m.Leaves {
			coins = append(coins, m.Coin)
		}
	}
	slices.SortFunc(coins, func(a, b trace.Coin) int { return cmp.Compare(canvas.Key(&a), canvas.Key(&b)) })
	names, err := d.nameCoins(ctx, coins)
	if err != nil {
		return err
	}
	times, err := d.Times(ctx, graph.Column(coins, canvas.Key))
	entities := make([]schema.Pos, len(coins))
	if len(d.ground.Labels.ByEntity) > 0 && err == nil {
		entities, err = d.Entities(ctx, graph.Column(coins, func(c *trace.Coin) schema.Pos { return c.Address }))
	}
	n.coins, n.flows = map[schema.Pos]*assayv1.DrawnNode{}, map[schema.Pos]*assayv1.TracedOutput{}
	for i := 0; i < len(coins) && err == nil; i++ {
		c, name := &coins[i], names[i]
		node := &assayv1.DrawnNode{
			Id: outpointID(name.txid, name.vout), Kind: canvas.Output, Address: name.address, Labels: labelMessages(d.ground.LabelsOf(c.Address, entities[i])),
		}
		if c.Output != 0 {
			node.Height, node.Time = new(c.Output.Height()), &times[i]
		}
		if c.Value > 0 {
			node.ValueSat = &c.Value
		}
		n.coins[canvas.Key(c)] = d.sheet.Add(node)
		n.flows[canvas.Key(c)] = &assayv1.TracedOutput{Txid: name.txid, Vout: name.vout, Address: name.address, ValueSat: node.ValueSat, Labels: node.Labels}
	}
	return err
}

// addTxs adds the transactions that were crossed, and the mixers and CoinJoins that were not.
func (d *drawer) addTxs(ctx context.Context, t *traced, n *strandNodes) error {
	txs := graph.Column(t.moves, func(m *trace.Move) schema.Pos { return m.Tx })
	for _, e := range t.ends {
		if stopKinds[e.Reason] != "" {
			txs = append(txs, e.Next)
		}
	}
	slices.Sort(txs)
	n.txs = map[schema.Pos]*assayv1.DrawnNode{}
	return d.addTxsAt(ctx, slices.Compact(txs), n)
}

func (d *drawer) addTxsAt(ctx context.Context, txs []schema.Pos, n *strandNodes) error {
	txids, err := d.TxIDs(ctx, txs)
	if err != nil {
		return err
	}
	shapes, err := graph.Get(ctx, d.View, schema.Txs, txs)
	if err != nil {
		return err
	}
	times, err := d.Times(ctx, txs)
	for i := 0; i < len(txs) && err == nil; i++ {
		var id schema.Hash
		id, err = parseHash(txids[i], "a txid")
		n.txs[txs[i]] = d.sheet.Add(&assayv1.DrawnNode{
			Id: txids[i], Kind: canvas.Transaction, Height: new(txs[i].Height()), Time: &times[i],
			Inputs: int32(shapes[i].Inputs), Outputs: int32(shapes[i].Outputs), Labels: labelMessages(d.ground.Labels.OfTx(id)),
		})
	}
	return err
}
