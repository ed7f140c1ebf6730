package entity

import (
	"context"
	"fmt"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/table"
)

// MaxSteps is the longest path that Why gives.
const MaxSteps = 100_000

// ErrLongPath is a path of more than MaxSteps.
var ErrLongPath = fmt.Errorf("the two addresses are in one entity, but the path between them has more than %d steps", MaxSteps)

// Step is a transaction by which a rule joined two addresses.
type Step struct {
	From, To, Tx schema.Pos
	Rule         string
}

// stretch is a part of a path: one step, or else a gap still to be explained.
type stretch struct {
	Step
	next *stretch
}

// Why gives the steps from one member of the entity to another.
//
// The logged merges span the entity, so there is one path. The merge that first
// put a gap's two ends together is a step of it, and leaves a gap on each side.
// Every round splits all the gaps.
func (e *Entity) Why(ctx context.Context, from, to schema.Pos) ([]Step, error) {
	log := &mergeLog{Grouping: e.Grouping, lost: map[schema.Pos]*merge{}}
	if err := log.climb(ctx, []schema.Pos{from, to}); err != nil || from == to {
		return nil, err
	}
	first := &stretch{Step: Step{From: from, To: to}}
	for gaps, steps := []*stretch{first}, 0; len(gaps) > 0; {
		if steps += len(gaps); steps > MaxSteps {
			return nil, ErrLongPath
		}
		merges := make([]*merge, len(gaps))
		for i, gap := range gaps {
			if merges[i] = log.joining(gap.From, gap.To); merges[i] == nil {
				return nil, fmt.Errorf("%w: the merge log does not join an entity's addresses", table.ErrDamaged)
			}
		}
		if err := log.explain(ctx, merges); err != nil {
			return nil, err
		}
		var rest []*stretch
		for i, gap := range gaps {
			step := merges[i].Step
			if log.under(step.From, merges[i].Loser) != log.under(gap.From, merges[i].Loser) {
				step.From, step.To = step.To, step.From
			}
			rest = gap.split(step, rest)
		}
		gaps = rest
	}
	return first.steps(), nil
}

// split puts a step into a gap, and appends the gaps that are left.
func (s *stretch) split(step Step, gaps []*stretch) []*stretch {
	if step.To != s.To {
		s.next = &stretch{Step{From: step.To, To: s.To}, s.next}
		gaps = append(gaps, s.next)
	}
	if step.From == s.From {
		s.Step = step
		return gaps
	}
	s.To, s.next = step.From, &stretch{step, s.next}
	return append(gaps, s)
}

// steps lists the path. The log joins each input to the first, so two steps
// through one transaction are one.
func (s *stretch) steps() (path []Step) {
	for ; s != nil; s = s.next {
		if n := len(path) - 1; n >= 0 && path[n].Tx == s.Tx && path[n].Rule == s.Rule {
			path[n].To = s.To
		} else {
			path = append(path, s.Step)
		}
	}
	return path
}
