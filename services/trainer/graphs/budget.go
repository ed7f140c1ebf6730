package graphs

import (
	"fmt"
	"math"

	"github.com/assay-btc/assay/internal/memory"
	"github.com/assay-btc/assay/internal/schema"
)

// The peak bytes of building a graph and holding all its measures. An edge counts each time it is made.
const (
	BytesPerNode = 130
	BytesPerEdge = 32
)

type budget struct {
	of    Kind
	limit int64
	// fixed is what the bitmaps take, which cover earlier blocks too.
	fixed int64
}

// Allowed is the bytes that a graph may take: half of the machine's or the
// container's memory, or else the MiB asked for, up to all of it.
func Allowed(mib int) int64 {
	if mib == 0 {
		return memory.Total() / 2
	}
	return min(int64(mib), memory.Total()>>20) << 20
}

// foresee checks a share of the blocks that have some counts, taking an edge for each input and output.
func (b *budget) foresee(c schema.Counts, share float64) error {
	nodes, edges := c.Addresses, c.Inputs+c.Outputs
	switch b.of {
	case Entities:
		nodes -= c.Merged
	case Transactions:
		nodes, edges = c.Txs, c.Inputs
	case Addresses:
	}
	return b.check(int64(share*float64(nodes)), int64(share*float64(edges)))
}

func (b *budget) check(nodes, edges int64) error {
	if nodes >= math.MaxInt32 {
		return fmt.Errorf("a graph of about %d %s has more than the %d nodes that one can hold: choose fewer blocks", nodes, b.of, math.MaxInt32-1)
	}
	if need := b.fixed + nodes*BytesPerNode + edges*BytesPerEdge; need > b.limit {
		return fmt.Errorf("a graph of about %d %s needs about %d MiB of memory, and may use %d MiB: choose fewer blocks, or allow more memory",
			nodes, b.of, need>>20+1, b.limit>>20)
	}
	return nil
}
