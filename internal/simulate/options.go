package simulate

import (
	"errors"
	"fmt"
)

// The limits on Options.
const (
	MinTransactions = 5_000
	MaxTransactions = 100_000_000
	// MinBlocks leaves room, after coinbases mature, for the slowest planted chain.
	MinBlocks = 800
	// DenseBlock is the transactions in a block of a dense chain.
	DenseBlock = 3_000
)

const (
	emptyBlocks     = 101 // the genesis block, and those before a coinbase can be spent
	fullBlock       = 2_500
	sparsestBlock   = 6
	defaultFileSize = 128 << 20
)

// Options describes a simulation. Only Dir and Transactions are required.
type Options struct {
	Dir          string
	Transactions int64 // exactly, with coinbases and the genesis block's
	Seed         uint64

	// Blocks is the chain's length with the genesis block. By default it is
	// enough for 2,500 transactions a block, and at least MinBlocks.
	Blocks int
	// Dense makes that 3,000, of lighter transactions.
	Dense bool

	// ForkHeight, if above 0, is the last height shared with the chain that the
	// other options give. ForkSeed picks the blocks above it. The forked chain
	// is one block longer, so it has more work.
	ForkHeight int
	ForkSeed   uint64

	FileSize int64 // at which a blk file is full; 128 MiB by default
	NoXOR    bool  // write the all-zero key, as -blocksxor=0 does

	// Progress is told the transactions planned so far, once a block, on Run's goroutine.
	Progress func(done, total int64)
}

// complete checks the options and fills in the defaults.
func (o Options) complete() (Options, error) {
	if o.Dir == "" {
		return o, errors.New("no output folder given")
	}
	if o.Transactions < MinTransactions || o.Transactions > MaxTransactions {
		return o, fmt.Errorf("cannot simulate %d transactions: ask for %d to %d", o.Transactions, MinTransactions, MaxTransactions)
	}
	perBlock := int64(fullBlock)
	if o.Dense {
		perBlock = DenseBlock
	}
	fewest, most := max(MinBlocks, emptyBlocks+int(o.Transactions/perBlock)), int(o.Transactions/sparsestBlock)
	if o.Blocks == 0 {
		o.Blocks = fewest
	}
	if o.Blocks < fewest || o.Blocks > most {
		return o, fmt.Errorf("cannot spread %d transactions over %d blocks: ask for %d to %d", o.Transactions, o.Blocks, fewest, most)
	}
	if o.ForkHeight < 0 || o.ForkHeight > o.Blocks-2 {
		return o, fmt.Errorf("cannot fork at height %d: ask for 1 to %d, below the tip", o.ForkHeight, o.Blocks-2)
	}
	if o.FileSize < 0 {
		return o, fmt.Errorf("file size %d is negative", o.FileSize)
	}
	if o.FileSize == 0 {
		o.FileSize = defaultFileSize
	}
	if o.Progress == nil {
		o.Progress = func(_, _ int64) {}
	}
	return o, nil
}
