// Package rows gives models their rows, from the graph or from files, behind one interface.
package rows

import (
	"context"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// Source is rows that have keys. It is safe for concurrent use.
type Source interface {
	Columns() []string
	// Version numbers the meaning of the columns.
	Version() int
	// Until is the source as it was at a time step: nothing later shows in it.
	Until(ctx context.Context, step int32) (Source, error)
	// Around gives the rows of the keys, in order, followed by at least those
	// within some hops of them. Only X and Graph are sure to be filled in.
	Around(ctx context.Context, keys []uint64, r Reach) (*dataset.Set, error)
	// Large says that the neighbourhoods of many rows may not fit in memory together.
	Large() bool

	// Find gives the key of each id, or Missing.
	Find(ctx context.Context, ids []string) ([]uint64, error)
	// Names undoes Find.
	Names(ctx context.Context, keys []uint64) ([]string, error)
	// List gives up to limit keys in a span of steps from a cursor on, which
	// starts at 0, and the next cursor, or Missing after the last.
	List(ctx context.Context, from, to int64, cursor uint64, limit int) (keys []uint64, next uint64, err error)
}

// Missing is no row's key.
const Missing = ^uint64(0)

// Reach is how far to go from a row. A source that holds all in memory ignores Fanout.
type Reach struct {
	Hops int
	// Fanout is the most edges to follow from one row, and Seed picks them.
	Fanout int
	Seed   uint64
}

// Labelled is a source with classes to learn.
type Labelled interface {
	Source
	// Classes gives the labelled rows without X, and what is worth noting about them.
	Classes(ctx context.Context) (*dataset.Set, []string, error)
}

// Open is a pinned, labelled source most of whose rows may be of none of its
// classes. A model of it gives a calibrated confidence, and can answer "unknown".
type Open interface {
	Labelled
	// Unlabelled gives the keys and steps of some rows that no label covers, in random order.
	Unlabelled(ctx context.Context, most int) (*dataset.Set, error)
}
