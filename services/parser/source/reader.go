package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/services/parser/source/bare"
	"github.com/assay-btc/assay/services/parser/source/blkfile"
	"github.com/assay-btc/assay/services/parser/source/header"
	"github.com/assay-btc/assay/services/parser/source/undo"
)

// maxOpen is more files than the blocks of one download window are spread over.
const maxOpen = 64

// Reader reads planned blocks. It is not safe for concurrent use.
type Reader struct {
	dir   string
	key   *blkfile.Key // nil until a blk file is opened
	open  map[string]*pair
	buf   []byte
	shape []uint32
}

// pair is a blk file and, once asked for, its rev file.
type pair struct {
	blk, rev *blkfile.File
	undo     *undo.File // nil if there is no rev file
	listed   bool
}

// Open returns a Reader for a Plan's Dir.
func Open(dir string) (*Reader, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, classify(err)
	}
	return &Reader{dir: dir}, nil
}

// Close closes the files that the Reader has opened.
func (r *Reader) Close() error {
	var err error
	for _, p := range r.open {
		err = errors.Join(err, p.blk.Close())
		if p.rev != nil {
			err = errors.Join(err, p.rev.Close())
		}
	}
	r.open = nil
	return err
}

// Block decodes a block and checks its hash. Its Raw is valid until the next call of Block.
func (r *Reader) Block(loc Location, into *block.Block) error {
	raw, err := r.read(loc, int(loc.Size))
	if err == nil {
		err = into.Decode(raw)
	}
	if err == nil && into.Hash != loc.Hash {
		err = fmt.Errorf("found block %s instead of %s: the file has changed", into.Hash, loc.Hash)
	}
	if err != nil {
		return classify(fmt.Errorf("%s, offset %d: the block at height %d is unreadable: %w", filepath.Join(r.dir, loc.File), loc.Offset, loc.Height, err))
	}
	return nil
}

// read returns the first n bytes of a block, or all if it is shorter.
func (r *Reader) read(loc Location, n int) (raw []byte, err error) {
	if !filepath.IsLocal(loc.File) || loc.Offset < 0 || loc.Size > header.MaxBlockSize {
		return nil, errors.New("no block can lie there")
	}
	n = min(n, int(loc.Size))
	if loc.Offset == 0 {
		raw, _, err = bare.Read(r.buf, filepath.Join(r.dir, loc.File), n)
	} else {
		var p *pair
		if p, err = r.pair(loc.File); err == nil {
			raw, err = p.blk.Read(r.buf, loc.Offset, n)
		}
	}
	if err != nil {
		return nil, err
	}
	if r.buf = raw; len(raw) < n {
		return nil, fmt.Errorf("the file ends after %d of its %d bytes", len(raw), loc.Size)
	}
	return raw, nil
}

func (r *Reader) pair(name string) (*pair, error) {
	if p := r.open[name]; p != nil {
		return p, nil
	}
	if r.key == nil {
		key, err := blkfile.LoadKey(r.dir)
		if err != nil {
			return nil, err
		}
		r.key = &key
	}
	if len(r.open) == maxOpen {
		if err := r.Close(); err != nil {
			return nil, err
		}
	}
	blk, err := blkfile.Open(filepath.Join(r.dir, name), *r.key)
	if err != nil {
		return nil, err
	}
	if r.open == nil {
		r.open = map[string]*pair{}
	}
	r.open[name] = &pair{blk: blk}
	return r.open[name], nil
}
