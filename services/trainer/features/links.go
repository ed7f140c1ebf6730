package features

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/table"
)

// link leads from an input or an output to the transaction on its other side.
type link struct {
	// End is the output spent, or the input that spends; 0 if the graph has none.
	End schema.Pos
	// Tx holds End. It is graph.None until the link is followed.
	Tx schema.Pos
	summary
}

// summary is what a transaction's neighbours see of it, in the order of
// hopMeasures. The last entry only fills a word.
type summary [6]float32

// totals is what a summary is made from.
type totals struct {
	in, out int64
	unknown bool // an input's value is
}

func (t *totals) addInput(in *schema.Input) {
	t.in, t.unknown = t.in+in.Value, t.unknown || !in.Known()
}

func (t *totals) summary(tx *schema.Tx, d *schema.Detail) summary {
	fee := float32(t.in - t.out)
	if t.unknown {
		fee = unknown
	} else if tx.Inputs == 0 {
		fee = 0
	}
	return summary{seenInputs: float32(tx.Inputs), seenOutputs: float32(tx.Outputs), seenValue: float32(t.out), seenFee: fee, seenFeeRate: fee / float32((d.Weight+3)/4)}
}

func (b *batch) summary(i int) summary {
	var t totals
	tx := &b.txs[i]
	for n := range tx.In {
		t.addInput(&tx.In[n])
	}
	for n := range tx.Out {
		t.out += tx.Out[n].Value
	}
	return t.summary(&tx.Tx, &b.details[i])
}

// linksAtOnce bounds the neighbours whose inputs and outputs are in memory.
const linksAtOnce = 1 << 15

// follow reads the links that are still open from the shards, in order of
// position so that they share pages.
func (b *batch) follow(ctx context.Context, v *graph.View, summaries bool) error {
	var open []schema.Entry // an End, and its link's number
	at := func(e *schema.Entry) *link {
		if n := int(e.Pos); n >= len(b.back) {
			return &b.forward[n-len(b.back)]
		}
		return &b.back[e.Pos]
	}
	for side, links := range [][]link{b.back, b.forward} {
		for n := range links {
			if l := &links[n]; l.End != 0 && l.Tx == graph.None {
				open = append(open, schema.Entry{Key: uint64(l.End), Pos: schema.Pos(side*len(b.back) + n)})
			}
		}
	}
	table.Sort(new(table.Sorter), open)
	for some := range slices.Chunk(open, linksAtOnce) {
		links := graph.Column(some, at)
		if err := locate(ctx, v, links); err != nil {
			return err
		}
		if summaries {
			if err := summarise(ctx, v, links); err != nil {
				return err
			}
		}
	}
	return nil
}

func locate(ctx context.Context, v *graph.View, links []*link) error {
	var toOutputs, toInputs []*link
	for _, l := range links {
		if l.End.IsOutput() {
			toOutputs = append(toOutputs, l)
		} else {
			toInputs = append(toInputs, l)
		}
	}
	end := func(l **link) schema.Pos { return (*l).End }
	outputs, err := graph.Get(ctx, v, schema.Outputs, graph.Column(toOutputs, end))
	if err != nil {
		return err
	}
	for i, l := range toOutputs {
		l.Tx = outputs[i].Tx
	}
	inputs, err := graph.Get(ctx, v, schema.Inputs, graph.Column(toInputs, end))
	for i, l := range toInputs {
		l.Tx = inputs[i].Tx
	}
	return err
}

func summarise(ctx context.Context, v *graph.View, links []*link) error {
	positions := graph.Column(links, func(l **link) schema.Pos { return (*l).Tx })
	slices.Sort(positions)
	positions = slices.Compact(positions)
	txs, err := graph.Get(ctx, v, schema.Txs, positions)
	if err != nil {
		return err
	}
	details, err := graph.Get(ctx, v, schema.Details, positions)
	if err != nil {
		return err
	}
	sums := make([]totals, len(txs))
	err = graph.Scan(ctx, v, schema.Inputs, graph.Column(txs, graph.InputsOf), func(i int, in *schema.Input, _ []byte) { sums[i].addInput(in) })
	if err != nil {
		return err
	}
	err = graph.Scan(ctx, v, schema.Outputs, graph.Column(txs, graph.OutputsOf), func(i int, out *schema.Output, _ []byte) { sums[i].out += out.Value })
	for _, l := range links {
		i, _ := slices.BinarySearch(positions, l.Tx)
		l.summary = sums[i].summary(&txs[i], &details[i])
	}
	return err
}

func (b *batch) linksOf(i int) (back, forward []link) {
	return b.back[b.starts[i][0]:][:len(b.txs[i].In)], b.forward[b.starts[i][1]:][:len(b.txs[i].Out)]
}

// meet sets parents and children to one link for each of a transaction's
// neighbours, in order of position.
func (b *batch) meet(i int) {
	back, forward := b.linksOf(i)
	b.parents, b.children = distinctLinks(b.parents[:0], back), distinctLinks(b.children[:0], forward)
}

// appendNeighbours appends a transaction's, in order of position.
func (b *batch) appendNeighbours(others []schema.Pos, i int) []schema.Pos {
	b.meet(i)
	for _, side := range [2][]*link{b.parents, b.children} {
		for _, l := range side {
			others = append(others, l.Tx)
		}
	}
	return others
}

func distinctLinks(found []*link, links []link) []*link {
	for n := range links {
		if links[n].End != 0 {
			found = append(found, &links[n])
		}
	}
	if len(found) < 2 {
		return found
	}
	slices.SortFunc(found, func(a, b *link) int { return cmp.Compare(a.Tx, b.Tx) })
	return slices.CompactFunc(found, func(a, b *link) bool { return a.Tx == b.Tx })
}
