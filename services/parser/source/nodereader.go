package source

import (
	"context"
	"errors"
	"fmt"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/services/parser/source/node"
)

const (
	// One request asks for about batchBytes of blocks, and for at most batchBlocks.
	batchBytes  = 2 << 20
	batchBlocks = 128
)

// Blocks reads planned blocks from files or from a node, as Reader describes.
type Blocks interface {
	Block(loc Location, into *block.Block) error
	Prevouts(loc Location, b *block.Block, below int64) ([]Prevout, error)
	Close() error
}

// Open returns a reader of some blocks of a Plan's Dir, which must be read in their order.
func (a *Access) Open(ctx context.Context, dir string, blocks []Location) (Blocks, error) {
	if !node.Is(dir) {
		return Open(dir)
	}
	client, err := a.client(dir)
	if err != nil {
		return nil, err
	}
	r := &nodeReader{Client: client, batches: make(chan batch)}
	r.ctx, r.stop = context.WithCancel(ctx)
	go r.fetch(blocks)
	return r, nil
}

// nodeReader keeps one batch ahead, so that the node and the parser work at
// once. It asks by hash, and so a reorg cannot mix two chains.
type nodeReader struct {
	*node.Client
	ctx     context.Context
	stop    func()
	batches chan batch
	batch
}

// batch is some blocks, and why the next is missing.
type batch struct {
	raw [][]byte
	err error
}

func (r *nodeReader) fetch(blocks []Location) {
	defer close(r.batches)
	for seen := 0; len(blocks) > 0; {
		var hashes []chainhash.Hash
		for size := 0; size < batchBytes && len(hashes) < batchBlocks && len(blocks) > 0; blocks = blocks[1:] {
			hashes, size = append(hashes, blocks[0].Hash), size+max(int(blocks[0].Size), seen)
		}
		raw, err := r.Blocks(r.ctx, hashes)
		seen = 0
		for _, b := range raw {
			seen += len(b) / len(raw)
		}
		select {
		case r.batches <- batch{raw, err}:
		case <-r.ctx.Done():
			return
		}
		if err != nil {
			return
		}
	}
}

func (r *nodeReader) Block(loc Location, into *block.Block) error {
	for len(r.raw) == 0 {
		if r.err != nil {
			return unread(loc, r.err)
		}
		var open bool
		if r.batch, open = <-r.batches; !open {
			r.err = errors.Join(errors.New("it was not fetched"), r.ctx.Err())
		}
	}
	err := into.Decode(r.raw[0])
	if r.raw = r.raw[1:]; err == nil && into.Hash != loc.Hash {
		err = fmt.Errorf("it is block %s instead of %s", into.Hash, loc.Hash)
	}
	if err != nil {
		return bad("the node at %s gave an unreadable block for height %d: %w", r, loc.Height, err)
	}
	return nil
}

func (r *nodeReader) Prevouts(loc Location, b *block.Block, _ int64) ([]Prevout, error) {
	if len(b.Txs) <= 1 {
		return []Prevout{}, nil
	}
	prevouts, err := r.Client.Prevouts(r.ctx, b)
	if err != nil {
		return nil, unread(loc, err)
	}
	return prevouts, nil
}

// unread is never ErrBadInput, which would blame the block.
func unread(loc Location, err error) error {
	if errors.Is(err, node.ErrAbsent) {
		err = fmt.Errorf("%w: %w", err, ErrMoved)
	}
	return fmt.Errorf("cannot read the block at height %d: %w", loc.Height, err)
}

func (r *nodeReader) Close() error {
	r.stop()
	return nil
}
