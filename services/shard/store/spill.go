package store

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
)

// A shuffle file is n+1 little-endian 64-bit offsets, then its n pieces.
//
// It is not synced: most are deleted before the kernel would write them out.
// Pieces carry checksums, so what a power cut loses is noticed, and costs the
// build that was running.

// maxPiece bounds what a damaged offset can make Gather allocate.
const maxPiece = 1 << 30

// Spill implements shards.Shard.
func (s *Store) Spill(_ context.Context, file shards.File, pieces [][]byte) (err error) {
	path, err := s.path("builds", file.Build, file.Channel, file.Name)
	if err != nil {
		return err
	}
	if err := s.admit(file.Build, pieces); err != nil {
		return err
	}
	defer func() { err = noSpace(err) }()
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	offsets := []uint64{8 * uint64(len(pieces)+1)}
	for i, piece := range pieces {
		offsets = append(offsets, offsets[i]+uint64(len(piece)))
	}
	w := bufio.NewWriterSize(f, 16<<10)
	for _, piece := range append([][]byte{table.Bytes(offsets)}, pieces...) {
		_, _ = w.Write(piece) // Flush reports it
	}
	return errors.Join(w.Flush(), f.Close())
}

// Gather implements shards.Shard.
func (s *Store) Gather(ctx context.Context, files []shards.File, piece int, buf []byte) ([]byte, []int, error) {
	ends := make([]int, len(files))
	for i, file := range files {
		path, err := s.path("builds", file.Build, file.Channel, file.Name)
		if err == nil {
			buf, err = appendPiece(buf, path, piece)
		}
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.EOF) {
			err = fmt.Errorf("%w: shuffle file %s is missing or cut short", table.ErrDamaged, path)
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, nil, err
		}
		ends[i] = len(buf)
	}
	return buf, ends, nil
}

func appendPiece(buf []byte, path string, piece int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var bounds [16]byte
	if _, err := f.ReadAt(bounds[:], 8*int64(piece)); err != nil {
		return nil, err
	}
	start := binary.LittleEndian.Uint64(bounds[:])
	size := binary.LittleEndian.Uint64(bounds[8:]) - start
	if size > maxPiece || int64(start) < 0 {
		return nil, io.EOF
	}
	at := len(buf)
	buf = table.Grow(buf, int(size))[:at+int(size)]
	_, err = f.ReadAt(buf[at:], int64(start))
	return buf, err
}

// Drop implements shards.Shard.
func (s *Store) Drop(_ context.Context, build, channel string) error {
	dir, err := s.path("builds", build, channel)
	if err != nil {
		return err
	}
	return os.RemoveAll(dir)
}
