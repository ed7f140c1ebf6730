package source

import (
	"context"
	"fmt"
	"slices"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/services/parser/source/header"
	"github.com/assay-btc/assay/services/parser/source/node"
)

// findFork returns the highest stored block that is in the node's chain. If
// there is none, it returns only the height below the graph. The graph has no gaps.
func (n *nodeSurvey) findFork(ctx context.Context) (StoredHeader, error) {
	high := min(n.stored.Tip, n.info.Height)
	for step := int64(1); high >= n.stored.From; step = min(16*step, headersPerCall) {
		low := max(high-step+1, n.stored.From)
		hashes, err := n.Hashes(ctx, between(low, high))
		if err != nil {
			return StoredHeader{}, err
		}
		stored, err := n.storedChain(ctx, low, high)
		if err != nil {
			return StoredHeader{}, err
		}
		for i, h := range slices.Backward(stored) {
			if h.Hash == hashes[i] {
				return h, nil
			}
		}
		high = low - 1
	}
	return StoredHeader{Height: high}, nil
}

func (n *nodeSurvey) storedChain(ctx context.Context, low, high int64) ([]StoredHeader, error) {
	stored, err := n.stored.Headers(ctx, low, high)
	if err == nil && int64(len(stored)) != high-low+1 {
		return nil, fmt.Errorf("the store gave %d headers for heights %s", len(stored), span(low, high))
	}
	return stored, err
}

// abandoned reports whether the node has left the stored blocks above a fork:
// its own have at least as much work, or it rejects one of the stored. Any other
// node has only not got there yet.
func (n *nodeSurvey) abandoned(ctx context.Context, fork StoredHeader) (bool, error) {
	stored, err := n.storedChain(ctx, fork.Height+1, n.stored.Tip)
	if err != nil {
		return false, err
	}
	var parent *chainhash.Hash
	if fork.Height >= n.stored.From {
		parent = &fork.Hash
	}
	var lost, gained work
	works := workTable{}
	for i := range stored {
		lost = lost.plus(works.of(header.Parse(stored[i].Header[:]).Bits))
	}
	for low, step := fork.Height+1, int64(len(stored)); low <= n.info.Height; low, step = low+step, headersPerCall {
		chain, err := n.chain(ctx, low, min(low+step-1, n.info.Height), parent)
		if err != nil {
			return false, err
		}
		if low == fork.Height+1 && chain[0].Hash == stored[0].Hash { // it has come back since the fork was found
			return false, n.moved()
		}
		for i := range chain {
			gained, parent = gained.plus(works.of(chain[i].Bits)), &chain[i].Hash
		}
		if gained.compare(lost) >= 0 {
			return true, nil
		}
	}
	return n.rejects(ctx, stored)
}

// rejects reports whether the node holds a branch to be invalid that has some
// stored blocks. While it syncs, the fault may lie above all of them.
func (n *nodeSurvey) rejects(ctx context.Context, stored []StoredHeader) (bool, error) {
	if n.info.Syncing {
		return false, nil
	}
	tips, err := n.Tips(ctx)
	if err != nil {
		return false, err
	}
	rejected := false
	for _, tip := range tips {
		if tip.Status == "active" && tip.Height != n.info.Height {
			return false, n.moved()
		}
		if tip.Status == "invalid" && !rejected {
			if rejected, err = n.descends(ctx, tip, stored); err != nil {
				return false, err
			}
		}
	}
	return rejected, nil
}

// descends reports whether a branch has one of some stored blocks.
func (n *nodeSurvey) descends(ctx context.Context, tip node.Tip, stored []StoredHeader) (bool, error) {
	for hash, i := tip.Hash, tip.Height-stored[0].Height; i >= 0; i-- {
		if i < int64(len(stored)) && stored[i].Hash == hash {
			return true, nil
		}
		headers, err := n.Headers(ctx, []chainhash.Hash{hash})
		if err != nil {
			return false, err
		}
		hash = headers[0].Parent
	}
	return false, nil
}
