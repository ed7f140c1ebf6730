package gnnshap

// A node's first layer depends on which of its players are on and, in a GCN, on
// their sources' degrees. Where that leaves few cases, all are worked out once.
// A case has a digit for each player: 0 if it is off, or else 1 plus how many
// players its source's degree lacks.

// mostCases is the most rows that a node gets.
const mostCases = 128

// tabulate adds the rows to the origin's table.
func (g *Game) tabulate() {
	s := &g.origin.sums[0]
	g.strides = make([]int32, len(g.from))
	for _, v := range g.playing {
		at, cases := &g.nodes[v], int32(1)
		for p := at.first; p < at.end && cases <= mostCases; p++ {
			g.strides[p], at.wholeCase, cases = cases, at.wholeCase+cases, cases*g.digits(p)
		}
		if cases > mostCases || at.held != nil {
			continue
		}
		at.cases = g.origin.latest(0) + 1
		for c := range cases {
			digit := func(p int32) int32 { return c / g.strides[p] % g.digits(p) }
			off := at.end - at.first
			for p := at.first; p < at.end; p++ {
				off -= min(digit(p), 1)
			}
			own := at.norms[off]
			s.begin()
			s.add(v, own*own)
			for p := at.first; p < at.end; p++ {
				if u, d := g.from[p], digit(p); d > 0 {
					s.add(u, own*g.nodes[u].norms[d-1])
				}
			}
		}
	}
	g.origin.run()
}

func (g *Game) digits(player int32) int32 {
	if g.origin.attends {
		return 2
	}
	return 1 + min(int32(len(g.nodes[g.from[player]].norms)), mostCases)
}

// tabled is the row of a node that has its cases.
func (w *worker) tabled(v int32, at *node) int32 {
	on, c, strides := window(w.on, at.first, at.end), int32(0), w.game.strides[at.first:at.end]
	for i, u := range w.game.from[at.first:at.end] {
		c += int32(on&1) * (1 + w.states[u].off) * strides[i]
		on >>= 1
	}
	if c == at.wholeCase {
		return v
	}
	return at.cases + c
}
