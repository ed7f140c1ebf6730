package rows

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// Table is rows that are all in memory.
type Table struct {
	set     *dataset.Set
	version int
	notes   []string
	row     map[uint64]int32
	// touching lists each row's edges. It is made when first needed.
	touching func() [][]dataset.Edge
}

// OfSet wraps a set, which must not change afterwards.
func OfSet(s *dataset.Set, version int, notes ...string) *Table {
	t := &Table{s, version, notes, make(map[uint64]int32, len(s.Keys)), sync.OnceValue(func() [][]dataset.Edge { return edgesByRow(s) })}
	for row, key := range s.Keys {
		t.row[key] = int32(row)
	}
	return t
}

// Columns implements Source.
func (t *Table) Columns() []string { return t.set.Columns }

// Version implements Source.
func (t *Table) Version() int { return t.version }

// Large implements Source.
func (t *Table) Large() bool { return false }

func (t *Table) where(keep func(row int) bool) (rows []int32) {
	for row := range t.set.Keys {
		if keep(row) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

func (t *Table) upTo(step int32) []int32 {
	return t.where(func(row int) bool { return t.set.Steps[row] <= step })
}

// Until implements Source.
func (t *Table) Until(_ context.Context, step int32) (Source, error) {
	return OfSet(t.set.Take(t.upTo(step)), t.version), nil
}

// Around implements Source. With any hops it gives one key its whole neighbourhood, and several every row. Both are exact.
func (t *Table) Around(_ context.Context, keys []uint64, r Reach) (*dataset.Set, error) {
	rows, asked := make([]int32, len(keys)), make([]bool, len(t.set.Keys))
	for i, key := range keys {
		row, ok := t.row[key]
		if !ok {
			return nil, fmt.Errorf("row %d is not in the files", key)
		}
		rows[i], asked[row] = row, true
	}
	if r.Hops == 0 {
		return &dataset.Set{X: t.set.X.Take(rows), Keys: keys}, nil
	}
	if len(rows) == 1 {
		return t.near(rows[0], r.Hops), nil
	}
	return t.set.Take(append(rows, t.where(func(row int) bool { return !asked[row] })...)), nil
}

// Find implements Source.
func (t *Table) Find(_ context.Context, ids []string) ([]uint64, error) {
	return graph.Column(ids, func(id *string) uint64 {
		key, err := strconv.ParseUint(strings.TrimSpace(*id), 10, 64)
		if _, ok := t.row[key]; err != nil || !ok {
			return Missing
		}
		return key
	}), nil
}

// Names implements Source.
func (t *Table) Names(_ context.Context, keys []uint64) ([]string, error) {
	return graph.Column(keys, func(key *uint64) string { return strconv.FormatUint(*key, 10) }), nil
}

// List implements Source.
func (t *Table) List(_ context.Context, from, to int64, cursor uint64, limit int) (keys []uint64, next uint64, err error) {
	for row := cursor; row < uint64(len(t.set.Keys)); row++ {
		if step := int64(t.set.Steps[row]); step < from || step > to {
			continue
		}
		if len(keys) == limit {
			return keys, row, nil
		}
		keys = append(keys, t.set.Keys[row])
	}
	return keys, Missing, nil
}

// Classes implements Labelled.
func (t *Table) Classes(context.Context) (*dataset.Set, []string, error) {
	s, rows := t.set, dataset.Labelled(t.set.Y)
	return &dataset.Set{Keys: dataset.Pick(s.Keys, rows), Y: dataset.Pick(s.Y, rows), Classes: s.Classes, Steps: dataset.Pick(s.Steps, rows)}, slices.Clone(t.notes), nil
}
