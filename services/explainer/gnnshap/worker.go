package gnnshap

import (
	"math/bits"

	"github.com/assay-btc/assay/services/explainer/shapley"
)

// worker turns coalitions into a batch's sums. It walks back from the target, so
// it lists only states that still reach it, and only those unlike the whole graph's.
type worker struct {
	*batch
	game   *Game
	on     shapley.Coalition
	turn   uint64 // numbers the coalition in hand
	states []state
	rows   []int32
	shares []float32
}

// state is a node under the coalition in hand.
type state struct {
	norm  float32
	off   int32 // how many of its players are
	rows  [depth]int32
	turns [depth]uint64 // in which the rows were set
}

func newWorker(g *Game) *worker {
	w := &worker{batch: g.origin.fork(), game: g, states: make([]state, len(g.nodes)), shares: make([]float32, g.origin.classes)}
	for v, at := range g.nodes {
		w.states[v].norm = at.norms[0]
	}
	return w
}

func (w *worker) values(coalitions []shapley.Coalition, out []float64) {
	const alone = -1
	w.rewind(w.game.origin)
	w.rows = w.rows[:0]
	for _, c := range coalitions {
		row := int32(alone)
		if target := &w.game.nodes[0]; target.held != nil || count(c, target) > 0 {
			row = w.list(c)
		}
		w.rows = append(w.rows, row)
	}
	w.run()
	for i, row := range w.rows {
		if out[i] = w.game.none; row != alone {
			out[i] = w.value(row)
		}
	}
}

func (w *worker) value(row int32) float64 {
	w.probabilities(w.shares, row, w.game.residual)
	return float64(w.shares[w.game.class])
}

// list gives the row that the target's logits will have.
func (w *worker) list(c shapley.Coalition) int32 {
	w.on = c
	if w.turn++; !w.attends {
		for _, v := range w.game.playing {
			at, s := &w.game.nodes[v], &w.states[v]
			s.off = at.end - at.first - count(c, at)
			s.norm = at.norms[s.off]
		}
	}
	return w.sum(depth-1, 0)
}

// sum gives the row, in the next table, of v's sum in a layer.
func (w *worker) sum(l int, v int32) int32 {
	at, mine := &w.game.nodes[v], &w.states[v]
	switch {
	case mine.turns[l] == w.turn:
		return mine.rows[l]
	case l == 0 && w.attends && at.first == at.end:
		return v
	case l == 0 && at.cases != 0:
		return w.tabled(v, at)
	}
	s, row := &w.sums[l], v
	if l > 0 {
		row = w.sum(l-1, v)
	}
	s.begin()
	s.add(row, mine.norm*mine.norm)
	changes, off := row^v, at.end-at.first
	receive := func(u int32) {
		row := u
		if l > 0 {
			row = w.sum(l-1, u)
		}
		theirs := &w.states[u]
		s.add(row, mine.norm*theirs.norm)
		changes |= (row ^ u) | theirs.off
	}
	for _, u := range at.held {
		receive(u)
	}
	for first := at.first; first < at.end; first += 64 {
		for on := window(w.on, first, at.end); on != 0; on &= on - 1 {
			receive(w.game.from[int(first)+bits.TrailingZeros64(on)])
			off--
		}
	}
	if row = w.latest(l); changes|off == 0 {
		s.keep(len(s.starts) - 1)
		row = v
	}
	mine.rows[l], mine.turns[l] = row, w.turn
	return row
}

// window is a coalition's bits from one up to another, or the first 64 of them.
func window(c shapley.Coalition, first, end int32) uint64 {
	word, shift := uint(first)/64, uint(first)%64
	on := c[word] >> shift
	if word+1 < uint(len(c)) {
		on |= c[word+1] << 1 << (63 - shift)
	}
	return on & (1<<uint(end-first) - 1)
}

// count is how many of the players into a node are on.
func count(c shapley.Coalition, at *node) (on int32) {
	for first := at.first; first < at.end; first += 64 {
		on += int32(bits.OnesCount64(window(c, first, at.end)))
	}
	return on
}
