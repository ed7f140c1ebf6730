package trees

import (
	"math"
	"math/bits"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// walk holds a thread's buffers.
type walk struct {
	masks  []uint64
	queue  []visit
	reach  [smallTree]uint64 // by place
	leaves [lanes + 1]visit
	at     [lanes + 1]int32 // each lane's leaf; the last takes writes for no lane
}

// visit is the rows that reach a node.
type visit struct {
	rows uint64
	node int32
}

func (w *walker) newWalk() *walk {
	return &walk{masks: make([]uint64, w.masks), queue: make([]visit, w.largest+2)}
}

// compare sets the masks for as many rows as there are lanes, or fewer.
func (w *walk) compare(inputs []input, x dataset.Matrix) {
	clear(w.masks)
	var keys, ranks [lanes]int32
	for _, in := range inputs {
		masks, missing := w.masks[in.firstMask:][:2+in.thresholds], uint64(0)
		for lane := range x.Rows {
			v := x.Data[lane*x.Cols+in.column]
			if keys[lane], ranks[lane] = key(v), 0; v != v {
				keys[lane], missing = math.MinInt32, missing|1<<lane
			}
		}
		for half := int32(len(in.keys)+1) / 2; half > 0; half >>= 1 {
			sorted := in.keys[half-1:]
			for lane, rank := range ranks[:x.Rows] {
				ranks[lane] = rank + half&-one(sorted[rank] < keys[lane])
			}
		}
		for lane, rank := range ranks[:x.Rows] {
			masks[1+rank] |= 1 << (lane % lanes)
		}
		above := uint64(0)
		for i := len(masks) - 1; i > 1; i-- {
			above |= masks[i]
			masks[i] = above
		}
		masks[0] = missing
	}
}

// descend sets at.
func (w *walk) descend(p *plan, rows int) {
	if w.reach[0] = 1<<rows - 1; p.leaves == nil {
		w.search(p.steps, w.reach[0])
		return
	}
	masks := w.masks
	for i, f := range p.splits {
		here := w.reach[f.place]
		right := here & (masks[f.above] | masks[f.missing])
		w.reach[uint8(2*i+1)], w.reach[uint8(2*i+2)] = here^right, right
	}
	for _, f := range p.leaves {
		w.arrive(w.reach[f.place], f.node)
	}
}

// search descends a large tree. It writes first and counts afterwards, since no
// branch here could be predicted.
func (w *walk) search(steps []step, rows uint64) {
	queue, masks, found := w.queue, w.masks, int32(0)
	queue[0] = visit{rows: rows}
	for head, tail := int32(0), int32(1); head < tail; head++ {
		v := queue[head]
		s := steps[v.node]
		leaf := one(s.left == 0)
		w.leaves[found] = v
		found += leaf
		onward := v.rows & uint64(leaf-1)
		right := onward & (masks[s.above] | masks[s.missing])
		queue[tail] = visit{onward ^ right, s.left}
		tail += one(onward != right)
		queue[tail] = visit{right, s.left + 1}
		tail += one(right != 0)
	}
	for _, v := range w.leaves[:found] {
		w.arrive(v.rows, v.node)
	}
}

// arrive takes rows to a leaf, four at a time.
func (w *walk) arrive(rows uint64, leaf int32) {
	for more := true; more; more = rows != 0 {
		a := rows & (rows - 1)
		b := a & (a - 1)
		c := b & (b - 1)
		w.at[bits.TrailingZeros64(rows)], w.at[bits.TrailingZeros64(a)] = leaf, leaf
		w.at[bits.TrailingZeros64(b)], w.at[bits.TrailingZeros64(c)] = leaf, leaf
		rows = c & (c - 1)
	}
}
