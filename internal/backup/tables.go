package backup

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
)

// A table's file is its parts, each after its 32-bit little-endian length.

func tableFile(name string) string { return "tables/" + name }

// SaveTable copies a table from a shard, unless the backup has it whole.
func (f Folder) SaveTable(ctx context.Context, shard shards.Shard, name string) error {
	if _, err := f.Table(name); err == nil {
		return nil
	}
	parts, err := shards.ReadWhole(ctx, shard, name)
	if err != nil {
		return err
	}
	var data []byte
	for _, part := range parts {
		data = append(binary.LittleEndian.AppendUint32(table.Grow(data, 4+len(part)), uint32(len(part))), part...)
	}
	return f.write(tableFile(name), data)
}

// CheckTables fails unless every table of a graph is here and whole.
func (f Folder) CheckTables(m *graph.Manifest) error {
	for _, name := range m.Tables(-1) {
		if _, err := f.Table(name); err != nil {
			return f.unusable(fmt.Errorf("%s: %w", tableFile(name), err))
		}
	}
	return nil
}

// Table returns a table's parts, once it has checked them.
func (f Folder) Table(name string) (parts [][]byte, err error) {
	if f == "" || !filepath.IsLocal(name) {
		return nil, fmt.Errorf("no backup has a table %q", name)
	}
	data, err := os.ReadFile(filepath.Join(string(f), tableFile(name)))
	if err != nil {
		return nil, err
	}
	for len(data) >= 4 {
		size := min(int(binary.LittleEndian.Uint32(data)), len(data)-4)
		parts, data = append(parts, data[4:4+size]), data[4+size:]
	}
	return parts, table.Check(name, parts)
}
