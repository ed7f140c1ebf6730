// Package shards is what the rest of Assay knows of a shard: an interface that
// a Badger store in this process and a gRPC client both satisfy.
package shards

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/assay-btc/assay/internal/table"
)

var (
	// ErrNoSpace refuses a write that would nearly fill the disk.
	ErrNoSpace = errors.New("not enough disk space")
	// ErrSealed refuses a write for a build that the shard does not have open:
	// one that is finished or abandoned, or whose files the shard has lost.
	ErrSealed = errors.New("the build is closed on this shard")
)

// Shard holds tables that are written once, and the shuffle files of builds.
// A table's name is GENERATION/BUILD/ATTEMPT/PLACE/TABLE. A missing table or
// file is table.ErrDamaged, never an empty answer.
type Shard interface {
	// Begin lets a build write, and is safe to repeat. The epoch is the catalog's.
	Begin(ctx context.Context, build string, epoch int64) (Info, error)
	// Put stores the parts of a table for a build. They are durable after Sync.
	Put(ctx context.Context, build, name string, parts [][]byte) error
	Sync(ctx context.Context, generation string) error
	// Read lends each part of a table in turn.
	Read(ctx context.Context, name string, use func(part []byte) error) error
	// Seek answers a batch of queries.
	Seek(ctx context.Context, seeks []Seek) ([]table.Answer, error)

	// Spill stores the pieces of one shuffle file.
	Spill(ctx context.Context, file File, pieces [][]byte) error
	// Gather appends one piece of each file to buf, and returns their ends.
	Gather(ctx context.Context, files []File, piece int, buf []byte) ([]byte, []int, error)
	// Drop frees a channel's shuffle files.
	Drop(ctx context.Context, build, channel string) error

	// Retain closes every build and frees all tables but those of the given
	// attempts, each GENERATION/BUILD/ATTEMPT. It does nothing if a build has
	// begun at a later epoch, so a caller that wakes late frees nothing newer.
	Retain(ctx context.Context, attempts []string, epoch int64) error

	// Inspect reports on the shard's disk.
	Inspect(ctx context.Context) (Info, error)
	// Check opens a generation anew, so that what is read next is what the disk
	// holds, and checks what its files have around the tables.
	Check(ctx context.Context, generation string) error
	// Salvage starts a generation afresh with those of these tables that are
	// whole, and returns the names of the others. It closes every other build.
	Salvage(ctx context.Context, build, generation string, names []string) ([]string, error)
}

// Info is a shard's answer to Begin and Inspect.
type Info struct {
	// Incarnation changes if the shard loses what the build wrote.
	Incarnation string
	// Free is the disk space that this shard can count on, in bytes.
	Free int64
	// Disk, if not empty, is equal for shards that share that space.
	Disk string
	// Used is the disk space that the shard takes. Only Inspect gives it.
	Used int64
}

// Seek is a query of one table.
type Seek struct {
	Table string
	table.Query
}

// File names a shuffle file.
type File struct{ Build, Channel, Name string }

// Set gives shard n. The shard may fail on first use.
type Set func(n int) Shard

// Pool is the shards that a graph may be put on.
type Pool struct {
	Set
	// A first scan takes Default of them, and none may take more than Max.
	Default, Max int
	// InUse counts those that may hold anything, whether or not the graph uses them.
	InUse func() int
}

// Error names the shard that an operation failed on.
type Error struct {
	Shard int
	Err   error
}

func (e *Error) Error() string { return fmt.Sprintf("shard %d: %v", e.Shard, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Blame wraps a non-nil err in an Error.
func Blame(shard int, err error) error {
	if err == nil {
		return nil
	}
	return &Error{shard, err}
}

// Advise adds to a report of damage on a shard what to do about it.
func Advise(err error) error {
	if blamed := new(Error); errors.As(err, &blamed) && errors.Is(err, table.ErrDamaged) {
		return fmt.Errorf("%w; run `assay shards replay %d`", err, blamed.Shard)
	}
	return err
}

// ReadWhole returns a table's parts, once it has checked them.
func ReadWhole(ctx context.Context, s Shard, name string) (parts [][]byte, err error) {
	err = s.Read(ctx, name, func(part []byte) error {
		parts = append(parts, bytes.Clone(part))
		return nil
	})
	if err == nil {
		if err = table.Check(name, parts); err != nil {
			err = fmt.Errorf("table %s: %w", name, err)
		}
	}
	return parts, err
}
