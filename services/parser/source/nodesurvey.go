package source

import (
	"context"
	"errors"
	"fmt"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/words"
	"github.com/assay-btc/assay/services/parser/source/node"
)

// surveyTries is how often a survey starts again because the node's chain changed under it.
const surveyTries = 5

// nodeSurvey is one try at surveying a node. The node chooses its chain, and
// the survey checks that the headers are linked and have their proof of work.
type nodeSurvey struct {
	*survey
	*node.Client
	info   node.Info
	params *chaincfg.Params
}

func (s *survey) surveyNode(ctx context.Context) error {
	client, err := s.req.Access.client(s.req.Path)
	if err != nil {
		return err
	}
	for range surveyTries {
		n := &nodeSurvey{survey: s, Client: client}
		if err = n.run(ctx); !errors.Is(err, ErrMoved) && !errors.Is(err, node.ErrAbsent) {
			break
		}
	}
	return fromNode(err)
}

func (n *nodeSurvey) run(ctx context.Context) (err error) {
	if n.info, err = n.Info(ctx); err != nil {
		return err
	}
	switch n.params = network.ByGenesis(n.info.Genesis); {
	case n.params == nil:
		return bad("%s is a node of an unknown network, which starts with block %s", n, n.info.Genesis)
	case n.info.Signet != nil:
		n.params = n.info.Signet
	case n.hint != nil && *n.hint.GenesisHash == n.info.Genesis: // an older node does not tell its signet
		n.params = n.hint
	}
	if err := n.begin(n.String(), n.String(), n.params); err != nil {
		return err
	}
	if n.info.Height > maxHeight {
		return bad("%s claims a height of %d, above the limit of %d", n, n.info.Height, maxHeight)
	}
	n.plan.Pruned = n.info.Pruned != nil && *n.info.Pruned
	if n.info.Syncing {
		n.plan.warn("the node is still syncing, and is at height %d", n.info.Height)
	}
	if n.req.To > n.info.Height {
		n.plan.warn("the source ends at height %d, below --to %d", n.info.Height, n.req.To)
	}
	if n.stored == nil {
		err = n.first(ctx)
	} else {
		err = n.update(ctx)
	}
	if err != nil {
		return err
	}
	return n.estimate(ctx, n.plan.Blocks)
}

// high is the last height that the graph should have.
func (n *nodeSurvey) high() int64 {
	if n.req.To == none {
		return n.info.Height
	}
	return min(n.req.To, n.info.Height)
}

// first plans a new graph.
func (n *nodeSurvey) first(ctx context.Context) error {
	low, err := n.lowest(ctx, n.from())
	if err != nil {
		return err
	}
	if low > n.high() {
		if low, err = n.lowest(ctx, 0); err != nil {
			return err
		}
		return bad("%s has no block between --from and --to: its chain has heights %s", n, span(low, n.info.Height))
	}
	if low > n.from() {
		n.plan.warn("the node has pruned its blocks below height %d: starting there", low)
	}
	return n.add(ctx, low, nil)
}

// update plans the change to a stored graph.
func (n *nodeSurvey) update(ctx context.Context) error {
	stored := n.stored
	if n.plan.Keep = stored.Tip; n.info.Height < stored.From {
		n.behind()
		return nil
	}
	if gaps := stored.Blocks <= stored.Tip-stored.From; gaps || n.from() < stored.From {
		low, err := n.lowest(ctx, n.from())
		if err != nil {
			return err
		}
		if gaps || low < stored.From {
			return n.refill(ctx, low)
		}
	}
	fork, err := n.findFork(ctx)
	if err != nil {
		return err
	}
	if fork.Height < stored.Tip {
		if abandoned, err := n.abandoned(ctx, fork); err != nil || !abandoned {
			n.behind()
			return err
		}
		n.plan.Keep = fork.Height
	}
	low, err := n.lowest(ctx, fork.Height+1)
	if err != nil {
		return err
	}
	if low > fork.Height+1 {
		return bad("%s starts at height %d, but the graph needs its blocks from %d on: those between are pruned. Scan a source that has them, or start again from this one with --rescan", n, low, fork.Height+1)
	}
	if fork.Height < stored.From {
		n.plan.Keep, n.plan.Rebuild = none, true
		n.plan.warn("the chain has forked below the stored heights %s: building the graph again", span(stored.From, stored.Tip))
		return n.add(ctx, low, nil)
	}
	if fork.Height < stored.Tip {
		n.plan.warn("the chain has forked after height %d: rolling back %s", fork.Height, words.Counted(int(stored.Tip-fork.Height), "stored block"))
	}
	return n.add(ctx, low, &fork.Hash)
}

// behind leaves the graph as it is.
func (n *nodeSurvey) behind() {
	n.plan.warn("nothing to add: the node's chain, at height %d, is behind the stored one, at %d; it may still be syncing. To take its chain anyway, add --rescan", n.info.Height, n.stored.Tip)
}

// refill plans a graph again whose new blocks would lie below its tip.
func (n *nodeSurvey) refill(ctx context.Context, low int64) error {
	heights := span(n.stored.From, n.stored.Tip)
	if low > n.stored.From || n.high() < n.stored.Tip {
		return bad("%s has heights %s, and building the graph again from them would lose some of the stored %s. Scan a source with all of them, or accept the loss with --rescan",
			n, span(low, n.info.Height), heights)
	}
	n.plan.Keep, n.plan.Rebuild = none, true
	n.plan.warn("the new blocks cannot be added on top of the stored heights %s: building the graph again", heights)
	return n.add(ctx, low, nil)
}

// add plans the blocks from a height on, which follow a parent if it is not nil.
func (n *nodeSurvey) add(ctx context.Context, low int64, parent *chainhash.Hash) error {
	chain, err := n.chain(ctx, low, n.high(), parent)
	n.plan.Blocks = make([]Location, len(chain))
	for i := range chain {
		n.plan.Blocks[i] = Location{Height: low + int64(i), Hash: chain[i].Hash}
	}
	return err
}

func (n *nodeSurvey) moved() error { return fmt.Errorf("the node at %s: %w", n, ErrMoved) }
