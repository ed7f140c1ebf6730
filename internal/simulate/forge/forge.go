// Package forge turns planned blocks into the blk, rev and xor files of a
// Bitcoin Core regtest node. A plan names transactions and addresses by number;
// the forge supplies scripts, signatures, hashes and proof of work.
package forge

import (
	"context"

	"github.com/btcsuite/btcd/chainhash/v2"
	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/simulate/draw"
)

// inFlight is the number of blocks between planning and storing. It must stay
// below the coinbase maturity: a coinbase's txid is known only once its block
// is sealed, and the encoder reads it without a lock.
const inFlight = 6

// Config describes the files to write.
type Config struct {
	Dir          string // an empty folder
	Seed         uint64
	Transactions int64 // that the plan will hold, the genesis coinbase included
	FileSize     int64
	Plain        bool // use the all-zero XOR key
}

// Chain is what the plan became.
type Chain struct {
	Txids []chainhash.Hash // by transaction number
	Tip   chainhash.Hash
	Stale []chainhash.Hash
	Bytes int64 // of the blk files
}

// Write stores the genesis block, then each block that plan fills in, until it
// returns false. It calls plan on the caller's goroutine, with a block whose
// lists are empty. Planning, encoding and storing overlap, but each takes the
// blocks in order, so the bytes do not depend on the scheduler.
func Write(ctx context.Context, c Config, plan func(*Block) (bool, error)) (*Chain, error) {
	var key [keySize]byte
	if !c.Plain {
		r := draw.New(c.Seed, 0)
		le.PutUint64(key[:], r.Uint64()|1)
	}
	files, err := newFiles(c.Dir, c.FileSize, key)
	if err != nil {
		return nil, err
	}
	txids := make([]chainhash.Hash, c.Transactions)
	n := node{sealer: sealer{seed: c.Seed, txids: txids}, files: files}
	if err := n.storeGenesis(); err != nil {
		return nil, err
	}

	// Each channel has room for every block, so no send waits.
	free, planned, encoded := make(chan *Block, inFlight), make(chan *Block, inFlight), make(chan *Block, inFlight)
	for range inFlight {
		free <- new(Block)
	}
	stages, ctx := errgroup.WithContext(ctx)
	stages.Go(func() error {
		defer close(encoded)
		e := encoder{seed: c.Seed, txids: txids}
		for b := range planned {
			e.encode(b)
			encoded <- b
		}
		return nil
	})
	stages.Go(func() error {
		for b := range encoded {
			if err := n.receive(b); err != nil {
				return err
			}
			free <- b
		}
		return nil
	})
	planErr := feed(ctx, free, planned, plan)
	if err := stages.Wait(); err != nil {
		return nil, err
	}
	if planErr != nil {
		return nil, planErr
	}
	return &Chain{Txids: txids, Tip: n.tip, Stale: n.stale, Bytes: files.bytes}, nil
}

func feed(ctx context.Context, free <-chan *Block, planned chan<- *Block, plan func(*Block) (bool, error)) error {
	defer close(planned)
	for ctx.Err() == nil {
		select {
		case b := <-free:
			b.Txs, b.Inputs, b.Outputs = b.Txs[:0], b.Inputs[:0], b.Outputs[:0]
			if more, err := plan(b); !more || err != nil {
				return err
			}
			planned <- b
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
