package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/services/parser/source/blkfile"
	"github.com/assay-btc/assay/services/parser/source/undo"
)

// Prevouts returns the outputs that a block spends, one for each input but the
// coinbase's, or nil if the source has no undo record for it. Only those made
// below a height have their Script. The result is valid until the next call.
func (r *Reader) Prevouts(loc Location, b *block.Block, below int64) ([]Prevout, error) {
	if len(b.Txs) <= 1 {
		return []Prevout{}, nil
	}
	name := blkfile.RevName(loc.File)
	if loc.Offset == 0 || name == "" {
		return nil, nil
	}
	r.shape = r.shape[:0]
	for i := 1; i < len(b.Txs); i++ {
		r.shape = append(r.shape, b.Txs[i].Inputs)
	}
	var prevouts []Prevout
	file, err := r.undoFile(loc, name)
	if file != nil {
		prevouts, err = file.Find(&undo.Block{Hash: b.Hash, Parent: chainhash.Hash(b.Raw[4:36]), Offset: loc.Offset, Shape: r.shape}, below)
	}
	if err != nil {
		return nil, classify(fmt.Errorf("%s: cannot read what the block at height %d spends: %w", filepath.Join(r.dir, name), loc.Height, err))
	}
	return prevouts, nil
}

// undoFile returns the listed rev file of a block, or nil if there is none.
func (r *Reader) undoFile(loc Location, name string) (*undo.File, error) {
	p, err := r.pair(loc.File)
	if err != nil {
		return nil, err
	}
	if p.listed {
		return p.undo, nil
	}
	if p.rev == nil {
		if p.rev, err = blkfile.Open(filepath.Join(r.dir, name), *r.key); errors.Is(err, fs.ErrNotExist) {
			p.listed = true
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	}
	frame, err := p.blk.Read(nil, loc.Offset-blkfile.FrameSize, blkfile.FrameSize)
	if err != nil {
		return nil, err
	}
	if len(frame) < blkfile.FrameSize {
		return nil, errors.New("the blk file has shrunk")
	}
	params := network.ByMagic(network.Magic(frame))
	if params == nil {
		params = network.Signet(network.Magic(frame))
	}
	file, err := undo.List(p.rev, p.blk, params)
	if err != nil {
		return nil, err
	}
	p.undo, p.listed = file, true
	return file, nil
}
