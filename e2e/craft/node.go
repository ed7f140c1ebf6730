package craft

import (
	"slices"
	"testing"

	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

// Node is a blocks folder that grows and forks. Its few hundred addresses are
// paid and spent together again and again, so each reorg undoes many merges.
type Node struct {
	*st.Folder
	Best  []*st.Block
	Files int
}

// NewNode writes a chain up to a height, in XOR-ed files.
func NewNode(tb testing.TB, height int) *Node {
	n := &Node{Folder: st.NewFolder(tb, 0x1f2e3d4c5b6a7988), Best: []*st.Block{st.Genesis()}}
	n.Add(0, n.Best...)
	n.Grow(0, height)
	return n
}

// Grow replaces the last blocks by more of them, in a new file.
func (n *Node) Grow(remove, add int) {
	n.Files++
	kept := n.Best[:len(n.Best)-remove]
	blocks := kept[len(kept)-1].Extend(add, uint64(n.Files))
	n.Add(n.Files, blocks...)
	n.Best = slices.Concat(kept, blocks)
}

// Tip is the hash of the best block.
func (n *Node) Tip() string { return n.Best[len(n.Best)-1].Hash.String() }
