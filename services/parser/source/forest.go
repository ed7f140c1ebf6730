package source

import (
	"cmp"

	"github.com/btcsuite/btcd/chainhash/v2"
)

const none = -1

// vertex is a block's place in its tree. A tree is all the blocks that descend from one absent parent.
type vertex struct {
	parent int32 // or none
	tree   int32
	depth  int32 // 1 for a child of the absent parent; 0 for a later copy of a block
	ready  int32 // the last to be stored of the block and its ancestors
	work   work  // of the block and its ancestors
}

// run is the best chain in one tree.
type run struct {
	tree     int32
	blocks   []int32 // ascending
	low      int64   // the height of the first, or none while unknown
	attached bool    // its heights come from the genesis block or a stored one
	tied     bool    // another branch has as much work
}

func (r *run) root() int32 { return r.blocks[0] }
func (r *run) tip() int32  { return r.blocks[len(r.blocks)-1] }
func (r *run) high() int64 { return r.low + int64(len(r.blocks)) - 1 }

// forest links the blocks of an inventory, which it names by their index there.
type forest struct {
	*inventory
	index  map[chainhash.Hash]int32
	nodes  []vertex
	copies map[int32][]int32 // the later copies of a block stored more than once
	runs   []*run            // by tree
}

func grow(inv *inventory) *forest {
	f := &forest{
		inventory: inv,
		index:     make(map[chainhash.Hash]int32, len(inv.blocks)),
		nodes:     make([]vertex, len(inv.blocks)),
		copies:    map[int32][]int32{},
	}
	distinct := make([]int32, 0, len(inv.blocks))
	for i := range int32(len(inv.blocks)) {
		if first, seen := f.index[inv.blocks[i].Hash]; seen {
			f.copies[first] = append(f.copies[first], i)
		} else {
			f.index[inv.blocks[i].Hash] = i
			distinct = append(distinct, i)
		}
	}
	f.link(distinct)
	f.chooseRuns(distinct)
	return f
}

// link fills in the nodes, ancestors first.
func (f *forest) link(distinct []int32) {
	trees, table := map[chainhash.Hash]int32{}, workTable{}
	var pending []int32
	for _, at := range distinct {
		for ; at != none && f.nodes[at].depth == 0; at = f.nodes[at].parent {
			f.nodes[at].parent = f.parentOf(at)
			pending = append(pending, at)
		}
		for ; len(pending) > 0; pending = pending[:len(pending)-1] {
			i := pending[len(pending)-1]
			var above vertex
			if parent := f.nodes[i].parent; parent != none {
				above = f.nodes[parent]
			} else if tree, ok := trees[f.blocks[i].Parent]; ok {
				above.tree = tree
			} else {
				above.tree = int32(len(trees))
				trees[f.blocks[i].Parent] = above.tree
			}
			f.nodes[i] = vertex{f.nodes[i].parent, above.tree, above.depth + 1, max(above.ready, i), above.work.plus(table.of(f.blocks[i].Bits))}
		}
	}
	f.runs = make([]*run, len(trees))
}

func (f *forest) parentOf(i int32) int32 {
	if i > 0 && f.nodes[i-1].depth > 0 && f.blocks[i-1].Hash == f.blocks[i].Parent {
		return i - 1 // the usual case, which spares a look-up
	}
	if parent, ok := f.index[f.blocks[i].Parent]; ok {
		return parent
	}
	return none
}

// chooseRuns takes the most work in each tree. On equal work, the branch that
// was whole first wins, as it did in the node that wrote the files.
func (f *forest) chooseRuns(distinct []int32) {
	tips := make([]int32, len(f.runs))
	for _, i := range distinct {
		n := &f.nodes[i]
		if f.runs[n.tree] == nil {
			f.runs[n.tree], tips[n.tree] = &run{tree: n.tree, low: none}, i
			continue
		}
		best := &f.nodes[tips[n.tree]]
		byWork := n.work.compare(best.work)
		if byWork >= 0 {
			f.runs[n.tree].tied = byWork == 0
		}
		if cmp.Or(byWork, cmp.Compare(best.ready, n.ready)) > 0 {
			tips[n.tree] = i
		}
	}
	for tree, r := range f.runs {
		r.blocks = make([]int32, f.nodes[tips[tree]].depth)
		for i := tips[tree]; i != none; i = f.nodes[i].parent {
			r.blocks[f.nodes[i].depth-1] = i
		}
	}
}

// height returns the height of any distinct block, or none.
func (f *forest) height(i int32) int64 {
	if r := f.runs[f.nodes[i].tree]; r.low != none {
		return r.low + int64(f.nodes[i].depth) - 1
	}
	return none
}
