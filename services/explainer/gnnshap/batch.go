package gnnshap

import (
	"math"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
)

// table is the messages that a layer can sum, a row for each state of a node.
// The table after the last layer has logits, without the residual.
type table struct {
	rows             int32
	messages, scores []float32
}

// sums lists what a layer is to add up. Each sum starts with its node's loop.
type sums struct {
	starts   []int32
	to, from []int32
	weights  []float32 // a GCN's
}

func (s *sums) begin() { s.starts = append(s.starts, int32(len(s.from))) }

func (s *sums) add(row int32, weight float32) {
	s.to = append(s.to, int32(len(s.starts)-1))
	s.from = append(s.from, row)
	s.weights = append(s.weights, weight)
}

// keep drops all but the first n sums.
func (s *sums) keep(n int) {
	if n < len(s.starts) {
		end := s.starts[n]
		s.starts, s.to, s.from, s.weights = s.starts[:n], s.to[:end], s.from[:end], s.weights[:end]
	}
}

// batch runs a network on sums that its user lists. Layer l's sums read
// table l, and each becomes a further row of table l+1.
type batch struct {
	*network
	tables [depth + 1]table
	sums   [depth]sums
	scratch
}

// whole has each node's states with all edges on, in the row of the node's number.
func whole(net *network, n *neighbourhood, x dataset.Matrix) *batch {
	b := &batch{network: net}
	b.put(0, net.enter(&b.scratch, x.Data))
	for l := range depth {
		for v := range int32(n.within[depth-1-l]) {
			own := inverseRoot(n.degrees[v])
			b.sums[l].begin()
			b.sums[l].add(v, own*own)
			for _, u := range n.sources(v) {
				b.sums[l].add(u, own*inverseRoot(n.degrees[u]))
			}
		}
	}
	b.run()
	return b
}

func inverseRoot(degree int32) float32 { return float32(1 / math.Sqrt(float64(degree))) }

// fork gives a batch with a copy of the tables, for another thread.
func (b *batch) fork() *batch {
	f := &batch{network: b.network}
	for l, t := range b.tables {
		f.tables[l] = table{t.rows, slices.Clone(t.messages), slices.Clone(t.scores)}
	}
	return f
}

// rewind drops the rows that a fork has added.
func (b *batch) rewind(origin *batch) {
	for l, o := range origin.tables {
		t := &b.tables[l]
		t.rows, t.messages, t.scores = o.rows, t.messages[:len(o.messages)], t.scores[:len(o.scores)]
	}
}

// latest is the row that layer l's latest sum will become.
func (b *batch) latest(l int) int32 { return b.tables[l+1].rows + int32(len(b.sums[l].starts)) - 1 }

func (b *batch) put(l int, messages []float32) {
	t, cols := &b.tables[l], b.classes
	if l < depth {
		if cols = b.layers[l].cols; b.attends {
			t.scores = append(t.scores, b.layers[l].score(&b.scratch, messages)...)
		}
	}
	t.rows, t.messages = t.rows+int32(len(messages)/cols), append(t.messages, messages...)
}

// run turns the listed sums into rows.
func (b *batch) run() {
	for l, layer := range b.layers {
		s := &b.sums[l]
		if len(s.starts) == 0 {
			continue
		}
		b.used = 0
		weights, total := s.weights, b.take(len(s.starts)*layer.cols)
		if b.attends {
			weights = b.attention(s, b.tables[l].scores, layer.heads)
		}
		clear(total)
		kernel.Edges{To: s.to, From: s.from, Heads: layer.heads, Width: layer.cols / layer.heads}.Carry(total, b.tables[l].messages, weights)
		b.put(l+1, layer.leave(&b.scratch, total))
		s.keep(0)
	}
	b.used = 0
}

// probabilities finishes a row of the last table.
func (b *batch) probabilities(dst []float32, row int32, residual []float32) {
	for c, logit := range b.tables[depth].messages[int(row)*b.classes:][:b.classes] {
		dst[c] = logit + residual[c]
	}
	nn.Softmax(dst, dst)
}

// scratch hands out memory that is not cleared, and is taken back by zeroing used.
type scratch struct {
	memory []float32
	used   int
}

func (s *scratch) take(n int) []float32 {
	if s.used+n > len(s.memory) {
		s.memory = make([]float32, 2*(s.used+n))
	}
	s.used += n
	return s.memory[s.used-n : s.used : s.used]
}
