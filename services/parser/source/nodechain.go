package source

import (
	"context"
	"errors"
	"slices"
	"sort"
	"sync"

	"github.com/btcsuite/btcd/chainhash/v2"
	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/services/parser/source/header"
	"github.com/assay-btc/assay/services/parser/source/node"
)

const (
	// nodeCallers is the number of Core's RPC threads before version 29.
	nodeCallers    = 4
	headersPerCall = 2000
	sizesPerCall   = 16

	// Of more than fewBlocks, about wantSamples are measured, and at least one in maxStride.
	fewBlocks   = 2
	wantSamples = 16
	minStride   = 8
	maxStride   = 500
	// guessedSize stands for the size of so few blocks that asking would take longer than parsing.
	guessedSize = 400_000
)

// inBatches works through n items, from several goroutines.
func inBatches(ctx context.Context, n, size int, work func(ctx context.Context, start, end int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(nodeCallers)
	for start := 0; start < n && running.Err() == nil; start += size {
		group.Go(func() error { return work(running, start, min(start+size, n)) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func between(low, high int64) (heights []int64) {
	for height := low; height <= high; height++ {
		heights = append(heights, height)
	}
	return heights
}

// chain returns the headers of heights low to high, which follow a parent if it is not nil.
func (n *nodeSurvey) chain(ctx context.Context, low, high int64, parent *chainhash.Hash) ([]header.Header, error) {
	chain := make([]header.Header, max(high-low+1, 0))
	var mutex sync.Mutex
	var done int64
	err := inBatches(ctx, len(chain), headersPerCall, func(ctx context.Context, start, end int) error {
		hashes, err := n.Hashes(ctx, between(low+int64(start), low+int64(end)-1))
		if err != nil {
			return err
		}
		headers, err := n.Headers(ctx, hashes)
		copy(chain[start:], headers)
		mutex.Lock()
		defer mutex.Unlock()
		if done += int64(len(headers)); n.req.Progress != nil {
			n.req.Progress(done*header.Size, int64(len(chain))*header.Size)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for i := range chain {
		h := &chain[i]
		if !network.Proves(n.params, &h.Hash, h.Bits) {
			return nil, bad("%s gave block %s for height %d, which lacks the proof of work of %s", n, h.Hash, low+int64(i), n.params.Name)
		}
		if parent != nil && h.Parent != *parent {
			return nil, n.moved()
		}
		parent = &h.Hash
	}
	return chain, nil
}

// lowest returns the first height, from one on, whose block the node has not pruned.
func (n *nodeSurvey) lowest(ctx context.Context, from int64) (low int64, err error) {
	switch {
	case from > n.info.Height || n.info.Pruned != nil && !*n.info.Pruned:
		return from, nil
	case n.info.First != nil:
		return max(from, *n.info.First), nil
	}
	has := func(above int) bool { // btcd does not say where its blocks begin
		hashes, problem := n.Hashes(ctx, []int64{from + int64(above)})
		if problem == nil {
			if _, problem = n.Sizes(ctx, hashes); errors.Is(problem, node.ErrAbsent) {
				return false
			}
		}
		err = errors.Join(err, problem)
		return true
	}
	if low = from; !has(0) {
		low += int64(sort.Search(int(n.info.Height-from), func(above int) bool { return err != nil || has(above) }))
	}
	return low, err
}

// estimate gives blocks their sizes, which only decide how ranges are cut. No
// node tells a size without reading the block, so it measures a few. Each block
// takes the largest of the four samples around it: one empty block must not make a huge range.
func (n *nodeSurvey) estimate(ctx context.Context, blocks []Location) error {
	stride, sizes := min(max(len(blocks)/wantSamples, minStride), maxStride), []uint32{guessedSize}
	if len(blocks) > fewBlocks {
		var hashes []chainhash.Hash
		for i := 0; i < len(blocks)+stride-1; i += stride {
			hashes = append(hashes, blocks[min(i, len(blocks)-1)].Hash)
		}
		sizes = make([]uint32, len(hashes))
		err := inBatches(ctx, len(hashes), sizesPerCall, func(ctx context.Context, start, end int) error {
			measured, err := n.Sizes(ctx, hashes[start:end])
			copy(sizes[start:], measured)
			return err
		})
		if err != nil {
			return err
		}
	}
	for i := range blocks {
		blocks[i].Size = slices.Max(sizes[max(i/stride-1, 0):min(i/stride+3, len(sizes))])
	}
	return nil
}
