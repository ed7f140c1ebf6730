package plan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/words"
	"github.com/assay-btc/assay/services/parser/source"
)

// ErrBlocksGone is a replay whose source no longer has the blocks.
var ErrBlocksGone = errors.New("restore the shard from a backup, name another source with --source, or rescan")

// maxNamed bounds the ranges of blocks that an error lists.
const maxNamed = 200

// replay finds the blocks of lost segments.
func replay(ctx context.Context, req Request, v *graph.View, progress func(done, total int64)) (*Plan, error) {
	m := v.Manifest
	ask := source.Request{Path: cmp.Or(req.Source, m.Source.Path), From: m.From(), To: m.Height(), Network: m.Network, Progress: progress, Access: req.Access}
	survey, err := source.Survey(ctx, ask, nil)
	if errors.Is(err, source.ErrBadInput) { // it may have been pruned since, and still have what is needed
		ask.From, ask.To = -1, -1
		survey, err = source.Survey(ctx, ask, nil)
	}
	reason := "they are not in " + ask.Path
	if errors.Is(err, source.ErrBadInput) {
		survey, reason = new(source.Plan), err.Error()
	} else if err != nil {
		return nil, err
	}
	b := build.Reparsing(m, req.Over, req.Lost)
	b.Dir = survey.Dir
	p := &Plan{Planned: build.Planned{Build: b.ID}, New: b, Blocks: make([][]source.Location, len(b.Ranges))}
	gaps := m.Counts().Blocks <= m.Height()-m.From()
	var gone []string
	for _, r := range req.Lost {
		from, to, blocks := b.Ranges[r].From, b.Ranges[r].To, within(survey.Blocks, &b.Ranges[r])
		if p.Blocks[r] = blocks; len(blocks) == 0 || blocks[0].Height != from || blocks[len(blocks)-1].Height != to || !gaps && int64(len(blocks)) <= to-from {
			gone = append(gone, fmt.Sprintf("%d-%d", from, to))
		}
	}
	if len(gone) > maxNamed {
		gone = append(gone[:maxNamed], "and "+words.Counted(len(gone)-maxNamed, "more range"))
	}
	if len(gone) > 0 {
		return nil, fmt.Errorf("the replay needs blocks %s, but %s; %w", strings.Join(gone, ", "), reason, ErrBlocksGone)
	}
	return p, sameChain(ctx, v, b, p.Blocks)
}

// sameChain fails if a surviving segment is not built on the blocks that the
// source has just below it. Nothing would fit them. A fork above all survivors
// is left for the digest to show.
func sameChain(ctx context.Context, v *graph.View, b *build.Build, blocks [][]source.Location) error {
	var above []graph.Range
	var below []source.Location
	for r := 1; r < len(b.Ranges); r++ {
		if from := b.Ranges[r].From; b.Stored(r) && !b.Stored(r-1) && from == b.Ranges[r-1].To+1 {
			above, below = append(above, graph.Heights(from, from)), append(below, blocks[r-1][len(blocks[r-1])-1])
		}
	}
	var changed error
	err := graph.Scan(ctx, v, schema.Blocks, above, func(i int, _ *schema.Block, header []byte) {
		if parent := header[4:36]; changed == nil && !bytes.Equal(parent, below[i].Hash[:]) {
			changed = fmt.Errorf("the source has another block %d than the graph; %w", below[i].Height, ErrBlocksGone)
		}
	})
	return cmp.Or(err, changed)
}
