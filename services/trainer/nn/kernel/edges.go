package kernel

// Edges join rows of two matrices, whose rows are Heads parts of Width values.
// Each edge has a value for each head.
type Edges struct {
	To, From     []int32
	Heads, Width int
}

// Carry adds src's row From, times the edge's weights, to dst's row To.
func (g Edges) Carry(dst, src, weights []float32) {
	if g.run(fast.carry, weights, dst, src) {
		return
	}
	for e, to := range g.To {
		a, b := int(to)*g.Heads*g.Width, int(g.From[e])*g.Heads*g.Width
		for _, w := range weights[e*g.Heads:][:g.Heads] {
			for end := a + g.Width; a < end; a, b = a+1, b+1 {
				dst[a] += w * src[b]
			}
		}
	}
}

// Dots sets each edge's values to the products of a's row To and b's row From.
func (g Edges) Dots(dots, a, b []float32) {
	if g.run(fast.dots, dots, a, b) {
		return
	}
	for e, to := range g.To {
		for h := range g.Heads {
			var sum float32
			right := g.part(b, g.From[e], h)
			for j, v := range g.part(a, to, h) {
				sum += v * right[j]
			}
			dots[e*g.Heads+h] = sum
		}
	}
}

func (g Edges) part(m []float32, row int32, head int) []float32 {
	return m[(int(row)*g.Heads+head)*g.Width:][:g.Width]
}

// run calls the routine if it fits, and panics if an edge leaves a matrix.
func (g Edges) run(routine func(values, a, b *float32, to, from *int32, edges, heads, width int), values, a, b []float32) bool {
	n, cols := len(g.To), g.Heads*g.Width
	if !fits(n, g.Width) {
		return false
	}
	var to, from uint32
	for e := range g.To {
		to, from = max(to, uint32(g.To[e])), max(from, uint32(g.From[e]))
	}
	routine(first(values, n*g.Heads), first(a, (int(to)+1)*cols), first(b, (int(from)+1)*cols), &g.To[0], &g.From[0], n, g.Heads, g.Width)
	return true
}
