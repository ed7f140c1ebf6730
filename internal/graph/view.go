package graph

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
)

// View reads the revision that its manifest describes. It is safe for
// concurrent use. Every method takes a batch, and costs one call a shard for
// each table that it reads, however large the batch.
type View struct {
	*Manifest
	Set shards.Set
}

// Range is the positions from From to To, both included.
type Range struct{ From, To schema.Pos }

// Everything is the range of all positions.
var Everything = Range{0, schema.End}

// Heights is the range of positions in some blocks.
func Heights(from, to int64) Range { return Range{schema.BlockStart(from), schema.BlockEnd(to)} }

// probe is one span to seek, in the table at some place, for the caller's item.
type probe struct {
	Place, Key uint64 // for sorting
	Span       table.Span
	Item       int64
}

// maxProbes bounds one round of calls, and so the size of a message.
const maxProbes = 1 << 17

// Fewer than parallelProbes are done sooner than goroutines would start.
const parallelProbes = 24

var sorters = sync.Pool{New: func() any { return new(table.Sorter) }}

// seek runs the probes in order of place and key, and hands each row to each.
func seek[T any](ctx context.Context, v *View, probes []probe, q table.Query,
	locate func(place int) (shard int, name string), each func(item int, row *T, blob []byte),
) error {
	sorter := sorters.Get().(*table.Sorter)
	table.Sort(sorter, probes)
	sorters.Put(sorter)
	for round := range slices.Chunk(probes, maxProbes) {
		type group struct {
			probes    []probe
			shard, at int
		}
		var groups []group
		seeks := make([][]shards.Seek, v.Shards)
		spans := make([]table.Span, len(round))
		for from, to := 0, 0; from < len(round); from = to {
			for ; to < len(round) && round[to].Place == round[from].Place; to++ {
				spans[to] = round[to].Span
			}
			shard, name := locate(int(round[from].Place))
			q.Spans = spans[from:to]
			groups = append(groups, group{round[from:to], shard, len(seeks[shard])})
			seeks[shard] = append(seeks[shard], shards.Seek{Table: name, Query: q})
		}
		answers, err := v.ask(ctx, seeks, len(groups) > 1 && len(round) >= parallelProbes)
		if err != nil {
			return err
		}
		for _, g := range groups {
			answer := &answers[g.shard][g.at]
			rows, r := table.Typed[T](answer.Rows), 0
			for i, p := range g.probes {
				for ; r < answer.Ends[i]; r++ {
					var blob []byte
					if len(rows.Ends) > 0 {
						blob = rows.Blob(r)
					}
					each(int(p.Item), &rows.Rows[r], blob)
				}
			}
		}
	}
	return nil
}

func (v *View) ask(ctx context.Context, seeks [][]shards.Seek, parallel bool) ([][]table.Answer, error) {
	answers := make([][]table.Answer, len(seeks))
	var group errgroup.Group
	for shard := range seeks {
		call := func() (err error) {
			answers[shard], err = v.Set(shard).Seek(ctx, seeks[shard])
			return shards.Blame(shard, err)
		}
		switch {
		case len(seeks[shard]) == 0:
		case parallel:
			group.Go(call)
		default:
			if err := call(); err != nil {
				return nil, err
			}
		}
	}
	return answers, group.Wait()
}

// Scan hands each the rows of a segment table in each range, in order within a
// range. Outputs come as stored: View.Outputs gives them their true SpentBy.
func Scan[T any](ctx context.Context, v *View, t schema.Table[T], ranges []Range, each func(item int, row *T, blob []byte)) error {
	probes := make([]probe, 0, len(ranges))
	for item, r := range ranges {
		for s := v.segmentFrom(r.From); s < len(v.Segments) && r.From <= r.To && v.Segments[s].From <= r.To.Height(); s++ {
			to := min(r.To, schema.BlockEnd(v.Segments[s].To))
			span := table.Span{From: table.Key{uint64(r.From)}, To: table.Key{uint64(to), uint64(schema.End)}}
			probes = append(probes, probe{uint64(s), uint64(r.From), span, int64(item)})
		}
	}
	return seek(ctx, v, probes, table.Query{}, func(s int) (int, string) {
		return v.Segments[s].Shard, v.TableName(v.Segments[s].Attempts[t.Writer], v.Segments[s].From, t.Name)
	}, each)
}

// First returns the first n rows of a segment table from a position on.
func First[T any](ctx context.Context, v *View, t schema.Table[T], from schema.Pos, n int) (rows []T, err error) {
	for s, step := v.segmentFrom(from), 1; s < len(v.Segments) && len(rows) < n && err == nil; s, step = s+step, 2*step {
		to := schema.BlockEnd(v.Segments[min(s+step, len(v.Segments))-1].To)
		err = Scan(ctx, v, t, []Range{{from, to}}, func(_ int, row *T, _ []byte) { rows = append(rows, *row) })
		from = to + 1
	}
	return rows[:min(n, len(rows))], err
}

// segmentFrom is the first segment that does not end below p.
func (m *Manifest) segmentFrom(p schema.Pos) int {
	return sort.Search(len(m.Segments), func(i int) bool { return m.Segments[i].To >= p.Height() })
}

// Points makes a range of each position.
func Points(positions []schema.Pos) []Range {
	ranges := make([]Range, len(positions))
	for i, p := range positions {
		ranges[i] = Range{p, p}
	}
	return ranges
}

// Get returns the row at each position, all of which must exist.
func Get[T any](ctx context.Context, v *View, t schema.Table[T], positions []schema.Pos) ([]T, error) {
	rows, found := make([]T, len(positions)), 0
	err := Scan(ctx, v, t, Points(positions), func(i int, row *T, _ []byte) { rows[i], found = *row, found+1 })
	if err == nil && found != len(positions) {
		err = fmt.Errorf("%w: %d rows of %s are missing", table.ErrDamaged, len(positions)-found, t.Name)
	}
	return rows, err
}

// Column maps a slice, usually to the positions for the next batch.
func Column[T, U any](rows []T, pick func(*T) U) []U {
	column := make([]U, len(rows))
	for i := range rows {
		column[i] = pick(&rows[i])
	}
	return column
}
