package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/services/parser/source"
)

// ErrBlocksGone is a replay whose source no longer has the blocks.
var ErrBlocksGone = errors.New("restore the shard from a backup, name another source with --source, or rescan")

// maxNamed bounds the ranges of blocks that an error lists.
const maxNamed = 200

// replay finds the blocks of lost segments.
func replay(ctx context.Context, req Request, m *graph.Manifest, progress func(done, total int64)) (*Plan, error) {
	ask := source.Request{Path: cmp.Or(req.Source, m.Source.Path), From: m.From(), To: m.Height(), Network: m.Network, Progress: progress}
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
		gone = append(gone[:maxNamed], fmt.Sprintf("and %d more ranges", len(gone)-maxNamed))
	}
	if len(gone) > 0 {
		return nil, fmt.Errorf("the replay needs blocks %s, but %s; %w", strings.Join(gone, ", "), reason, ErrBlocksGone)
	}
	return p, nil
}
