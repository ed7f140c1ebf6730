package graph

import (
	"context"
	"errors"
	"fmt"
	"path"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
)

// Verdict is what reading all of a shard showed.
type Verdict struct {
	// Problems has a line for each file, segment or partition that is damaged.
	Problems []string
	// Digest is that of the records on the shard, if it has no problems.
	Digest schema.Digest
}

// Verify reads every page on a shard from its disk, and hashes its records
// again. An error means that the shard could not be asked.
func (v *View) Verify(ctx context.Context, shard int) (verdict Verdict, err error) {
	places := v.Places(shard)
	if len(places) == 0 {
		return verdict, nil
	}
	if err := v.Set(shard).Check(ctx, v.ID); errors.Is(err, table.ErrDamaged) {
		verdict.Problems = []string{err.Error()}
	} else if err != nil {
		return verdict, shards.Blame(shard, err)
	}
	problems := make([]error, len(places))
	contents := sync.Pool{New: func() any { return new(Contents) }}
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for i, place := range places {
		group.Go(func() error {
			c := contents.Get().(*Contents)
			defer contents.Put(c)
			digest, err := v.digest(ctx, place, c)
			if errors.Is(err, table.ErrDamaged) {
				problems[i], err = err, nil
			}
			mu.Lock()
			defer mu.Unlock()
			verdict.Digest.Join(digest)
			return err
		})
	}
	err = group.Wait()
	for i, place := range places {
		if problems[i] != nil {
			verdict.Problems = append(verdict.Problems, fmt.Sprintf("%s: %v", v.describe(place), errors.Unwrap(problems[i])))
		}
	}
	return verdict, err
}

func (v *View) describe(p Place) string {
	if p.Segment >= 0 {
		return fmt.Sprintf("blocks %d-%d", v.Segments[p.Segment].From, v.Segments[p.Segment].To)
	}
	return fmt.Sprintf("partition %d of the indexes of blocks %d-%d", p.Partition, v.Layers[p.Layer].From, v.Layers[p.Layer].To)
}

func (v *View) digest(ctx context.Context, place Place, c *Contents) (sum schema.Digest, err error) {
	if place.Segment >= 0 {
		c.Reset()
		if err := c.Load(ctx, v, &v.Segments[place.Segment]); err != nil {
			return sum, err
		}
		tallies := Column(c.Blocks.Rows, func(b *schema.Block) schema.Tally { return schema.Tally{Block: b.Pos} })
		c.Digest(tallies)
		for i := range tallies {
			sum.Join(tallies[i].Digest)
		}
		return sum, nil
	}
	var rows table.Raw
	for _, name := range place.Tables {
		if rows, err = v.Read(ctx, place.Shard, name, table.Raw{Words: rows.Words[:0]}); err != nil {
			return sum, err
		}
		seed, counted := schema.DigestSeed(path.Base(name))
		for at := 0; counted && at < len(rows.Words); at += rows.Width {
			if row := rows.Words[at : at+rows.Width]; schema.Pos(row[1]).Height() <= v.Layers[place.Layer].To {
				sum.Add(table.Bytes(row), seed)
			}
		}
	}
	return sum, nil
}
