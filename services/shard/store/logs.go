package store

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/assay-btc/assay/internal/table"
)

// A value log of Badger's is a header and then entries, each
//
//	2 bytes of flags; uvarints for the key's length, the value's and an expiry;
//	the key; the value; a big-endian CRC-32C of all that
//
// Reading a table checks only the values. Damage anywhere else costs every later
// entry, when Badger next opens the file for writing or collects its garbage.
const logHeader = 20

// Check implements shards.Shard.
func (s *Store) Check(ctx context.Context, generation string) error {
	logs, err := s.closedLogs(generation)
	for i := 0; i < len(logs) && err == nil; i++ {
		err = checkLog(ctx, logs[i])
	}
	return err
}

func (s *Store) closedLogs(generation string) ([]string, error) {
	s.life.Lock()
	defer s.life.Unlock()
	s.closeGraph(generation)
	g, err := s.graph(generation, false)
	if err != nil {
		return nil, err
	}
	logs, err := fs.Glob(os.DirFS(g.Opts().Dir), "*.vlog")
	for i, name := range logs {
		logs[i] = filepath.Join(g.Opts().Dir, name)
	}
	if !g.Opts().ReadOnly && len(logs) > 0 {
		logs = logs[:len(logs)-1] // it is new, and is being written
	}
	return logs, err
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checkLog(ctx context.Context, path string) error {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) { // it was garbage
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()
	r := bufio.NewReaderSize(f, 256<<10)
	_, err = r.Discard(logHeader)
	for err == nil && ctx.Err() == nil {
		head, _ := r.Peek(2 + 3*binary.MaxVarintLen64)
		if len(head) == 0 {
			return nil
		}
		err = checkEntry(r, head)
	}
	if err != nil {
		return fmt.Errorf("%w: %s: %w", table.ErrDamaged, path, err)
	}
	return ctx.Err()
}

func checkEntry(r *bufio.Reader, head []byte) error {
	var size uint64
	at := min(2, len(head))
	for field := range 3 {
		value, n := binary.Uvarint(head[at:])
		if at += max(n, 0); field < 2 {
			size += value
		}
	}
	var sum uint32
	for size += uint64(at); size > 0; {
		data, err := r.Peek(int(min(size, uint64(r.Size()/2))))
		if err != nil {
			return err
		}
		sum, size = crc32.Update(sum, castagnoli, data), size-uint64(len(data))
		_, _ = r.Discard(len(data)) // it is buffered
	}
	var stored [4]byte
	if _, err := io.ReadFull(r, stored[:]); err != nil || binary.BigEndian.Uint32(stored[:]) != sum {
		return errors.New("an entry fails its checksum")
	}
	return nil
}
