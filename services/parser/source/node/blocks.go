package node

import (
	"context"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/services/parser/source/header"
)

// blockAnswer bounds what one block adds to an answer, as hex or as a list of txids.
const blockAnswer = 2*header.MaxBlockSize + 4096

// Blocks returns some raw blocks, unchecked. With an error, it returns those before the one that failed.
func (c *Client) Blocks(ctx context.Context, hashes []chainhash.Hash) ([][]byte, error) {
	return each(ctx, c, int64(len(hashes))*blockAnswer, hashes, func(hash chainhash.Hash) call { return ask("getblock", hash.String(), 0) }, (*reply).bytes)
}

// Sizes returns those of some blocks. The node reads each block for it.
func (c *Client) Sizes(ctx context.Context, hashes []chainhash.Hash) ([]uint32, error) {
	return each(ctx, c, int64(len(hashes))*blockAnswer, hashes, func(hash chainhash.Hash) call { return ask("getblock", hash.String(), 1) },
		func(r *reply) (uint32, error) {
			var b struct{ Size uint32 }
			err := r.into(&b)
			return min(b.Size, header.MaxBlockSize), err
		})
}
