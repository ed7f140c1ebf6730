package trees

import (
	"container/heap"
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// split sends a column's bins up to one of them to the left. With no gain, it is none.
type split struct {
	gain        float64
	column      int
	bin         uint8
	missingLeft bool
}

// bud is a leaf of a growing tree.
type bud struct {
	node, depth int
	rows        []int32
	best        split
	// Only gradients have these.
	histogram histogram
	sum       pair
}

// criterion is what a tree is grown to lower.
type criterion interface {
	// search sets the best split of a root, or of a parent's two children.
	search(parent *bud, buds ...*bud)
	// finish appends a leaf's terms.
	finish(leaf *bud, terms []Term) []Term
}

// grower holds a thread's buffers.
type grower struct {
	*trainer
	random *rand.Rand
	order  []int // of the columns
	spare  []int32
}

func (t *trainer) newGrower() *grower {
	return &grower{trainer: t, order: make([]int, len(t.columns)), spare: make([]int32, len(t.y))}
}

// begin makes a tree's draws depend on nothing but the seed and its number.
func (g *grower) begin(tree int) {
	g.random = rand.New(rand.NewPCG(g.run.Seed, uint64(tree)*0x9e3779b97f4a7c15))
	for i := range g.order {
		g.order[i] = i
	}
}

// drawColumn gives the i-th column of a shuffle, once those before it are drawn.
func (g *grower) drawColumn(i int) int {
	j := i + g.random.IntN(len(g.order)-i)
	g.order[i], g.order[j] = g.order[j], g.order[i]
	return g.order[i]
}

// columnsTried is how many columns to draw.
func (g *grower) columnsTried() int {
	n := float64(len(g.columns))
	if g.FeatureShare == 0 {
		return int(math.Sqrt(n))
	}
	return int(math.Ceil(n * g.FeatureShare))
}

// grow splits the leaf with the most gain until a limit is met. It reorders the
// rows, and leaves the covers to its caller.
func (g *grower) grow(ctx context.Context, c criterion, rows []int32) Tree {
	tree, open := Tree{Nodes: make([]Node, 1)}, buds{{rows: rows}}
	full := func() bool { return g.Leaves > 0 && len(tree.Nodes) >= 2*g.Leaves-1 }
	c.search(nil, open[0])
	for len(open) > 0 {
		b := heap.Pop(&open).(*bud)
		n := &tree.Nodes[b.node]
		if b.best.gain == 0 || full() || ctx.Err() != nil {
			n.From = int32(len(tree.Terms))
			tree.Terms = c.finish(b, tree.Terms)
			n.To = int32(len(tree.Terms))
			continue
		}
		first := len(tree.Nodes)
		*n = Node{
			Left: int32(first), Column: int32(b.best.column), Threshold: g.columns[b.best.column].edges[b.best.bin],
			MissingLeft: b.best.missingLeft, Gain: float32(min(b.best.gain, math.MaxFloat32)),
		}
		cut := g.partition(n, b.rows)
		left, right := &bud{node: first, depth: b.depth + 1, rows: b.rows[:cut]}, &bud{node: first + 1, depth: b.depth + 1, rows: b.rows[cut:]}
		tree.Nodes = append(tree.Nodes, Node{}, Node{})
		if left.depth != g.Depth && !full() {
			c.search(b, left, right)
		}
		heap.Push(&open, left)
		heap.Push(&open, right)
	}
	return tree
}

// partition puts the rows that go left first, and counts them. Each side keeps its order.
func (g *grower) partition(n *Node, rows []int32) int {
	c := g.columns[n.Column]
	last, _ := slices.BinarySearch(c.edges, n.Threshold)
	shift := uint8(one(n.MissingLeft)) // takes the missing bin round to 0
	limit, spare, left := uint8(last)+shift, g.spare, 0
	for i, row := range rows {
		rows[left], spare[i-left] = row, row
		left += int(one(c.bins[row]+shift <= limit))
	}
	copy(rows[left:], spare)
	return left
}

// route sends rows down from a node, and sets the covers to the sums of what
// arrive returns at the leaves.
func (g *grower) route(t Tree, node int32, rows []int32, arrive func(leaf *Node, rows []int32) int) int {
	n, cover := &t.Nodes[node], 0
	if n.Leaf() {
		cover = arrive(n, rows)
	} else {
		cut := g.partition(n, rows)
		cover = g.route(t, n.Left, rows[:cut], arrive) + g.route(t, n.Left+1, rows[cut:], arrive)
	}
	n.Cover = float32(cover)
	return cover
}

// buds is a heap, with the most gain on top.
type buds []*bud

func (h buds) Len() int           { return len(h) }
func (h buds) Less(i, j int) bool { return h[i].best.gain > h[j].best.gain }
func (h buds) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *buds) Push(b any)        { *h = append(*h, b.(*bud)) }

func (h *buds) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
