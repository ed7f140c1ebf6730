package source

import (
	"context"
	"fmt"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/services/parser/source/undo"
)

// Request says what to scan.
type Request struct {
	Path     string // of files, or a node's address
	From, To int64  // heights, inclusive; -1 if not given
	Network  string // "" to detect it
	// Progress, if set, is told the bytes of files surveyed, by one goroutine at a time.
	Progress func(done, total int64)
	// Access, which may be nil, has the login if Path is a node.
	Access *Access
}

// Stored is the graph that a scan would extend; nil for a first scan or a rescan.
type Stored struct {
	Network   string
	From, Tip int64 // the lowest and highest height
	Blocks    int64
	// Settled comes from the plan that built the graph, and is given only for the same Path.
	Settled []FileMark
	// Heights returns the height of each block, or -1 if it is not stored.
	Heights func(ctx context.Context, hashes []chainhash.Hash) ([]int64, error)
	// Headers returns the blocks stored at heights from to to, inclusive and ascending.
	Headers func(ctx context.Context, from, to int64) ([]StoredHeader, error)
}

// StoredHeader is a block of the stored graph.
type StoredHeader struct {
	Height int64
	Hash   chainhash.Hash
	Header [80]byte
}

// FileMark tells whether a file has changed. ModTime is in Unix nanoseconds.
type FileMark struct {
	Name          string
	Size, ModTime int64
}

// Location is where a block lies. A node's has no File, and its Size is an estimate.
type Location struct {
	Height int64
	Hash   chainhash.Hash
	File   string // relative to Plan.Dir
	Offset int64  // of the block's header; 0 in a file that holds one raw or hex block
	Size   uint32 // of the block
}

// Plan is what a scan has to do.
type Plan struct {
	Dir     string // absolute, or a node's address
	Network string
	Blocks  []Location // to add, ascending
	// Keep is the highest stored height that stays. Below Stored.Tip, it asks for
	// a rollback first. It is -1 with no Stored, and with Rebuild.
	Keep int64
	// Rebuild says that Blocks replace the stored graph.
	Rebuild bool
	// Pruned says that the source lacks the start of the chain, or will.
	Pruned   bool
	Warnings []string
	// Settled lists the blk files that the next survey need not read.
	Settled []FileMark
}

func (p *Plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// Prevout is an output that a block spends.
type Prevout = undo.Prevout
