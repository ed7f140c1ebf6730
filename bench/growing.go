//go:build linux

package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/btcsuite/btcd/chaincfg/v2"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/services/parser/source"
	"github.com/assay-btc/assay/services/parser/source/blkfile"
)

const blkFileSize = 128 << 20

// growing is a blocks folder that starts with part of a chain, and takes the
// rest one block at a time, as a node's does.
type growing struct {
	dir    string
	rest   []source.Location
	reader *source.Reader
	key    blkfile.Key
	file   int
	size   int64
}

// startGrowing leaves out the last blocks of a chain.
func startGrowing(c *chain, dir string, blocks int) (g *growing, err error) {
	kept := c.Blocks[:len(c.Blocks)-blocks]
	g = &growing{dir: dir, rest: c.Blocks[len(kept):]}
	first := slices.MinFunc(g.rest, func(a, b source.Location) int { return blkfile.Number(a.File) - blkfile.Number(b.File) })
	g.file = blkfile.Number(first.File)
	err = errors.Join(os.Mkdir(dir, 0o700), os.Link(filepath.Join(c.Dir, "xor.dat"), filepath.Join(dir, "xor.dat")))
	for _, name := range c.files[:g.file] {
		err = errors.Join(err, os.Link(name, filepath.Join(dir, filepath.Base(name))))
	}
	if err != nil {
		return nil, err
	}
	if g.key, err = blkfile.LoadKey(dir); err != nil {
		return nil, err
	}
	if g.reader, err = source.Open(c.Dir); err != nil {
		return nil, err
	}
	var b block.Block
	for _, at := range kept {
		if err == nil && blkfile.Number(at.File) >= blkfile.Number(first.File) {
			if err = g.reader.Block(at, &b); err == nil {
				err = g.add(&b)
			}
		}
	}
	return g, err
}

func (g *growing) add(b *block.Block) error {
	record := binary.LittleEndian.AppendUint32(nil, uint32(chaincfg.RegressionNetParams.Net))
	record = append(binary.LittleEndian.AppendUint32(record, uint32(len(b.Raw))), b.Raw...)
	if g.size+int64(len(record)) > blkFileSize {
		g.file, g.size = g.file+1, 0
	}
	g.key.Apply(record, g.size)
	f, err := os.OpenFile(filepath.Join(g.dir, fmt.Sprintf("blk%05d.dat", g.file)), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(record)
	g.size += int64(len(record))
	return errors.Join(err, f.Close())
}
