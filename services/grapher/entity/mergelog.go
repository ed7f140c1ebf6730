package entity

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/grapher/layers"
	"github.com/assay-btc/assay/services/grapher/owners"
)

// merge is an entry of the log. Its Step has only the Rule until it is explained.
type merge struct {
	schema.Merge
	Step
}

// before orders merges. The layers' come last, and outputs cause them.
func (m *merge) before(other *merge) bool {
	if other == nil || m.Input.IsOutput() != other.Input.IsOutput() {
		return other == nil || other.Input.IsOutput()
	}
	return m.Input < other.Input
}

// mergeLog is the part of the log that has been read.
type mergeLog struct {
	Grouping
	lost map[schema.Pos]*merge // nil for an entity's ID
	// served counts the rounds since the last that had to read.
	served int
}

func (l *mergeLog) note(m schema.Merge, rule string) *merge {
	if l.lost[m.Loser] == nil {
		l.lost[m.Loser] = &merge{m, Step{Rule: rule}}
	}
	return l.lost[m.Loser]
}

// climb reads the merges from each address up to the entity's ID.
func (l *mergeLog) climb(ctx context.Context, open []schema.Pos) error {
	for {
		open = slices.DeleteFunc(open, func(a schema.Pos) bool { _, known := l.lost[a]; return known })
		if len(open) == 0 {
			return nil
		}
		err := graph.Find(ctx, l.View, schema.Merges, open, graph.Lookup{}, func(_ int, m *schema.Merge) { l.note(*m, owners.CommonInputs) })
		if err != nil {
			return err
		}
		for i, address := range open {
			if l.lost[address] == nil && l.Layered != nil {
				if m, found := l.Layered.Lost(address); found {
					l.note(m.Merge, m.Rule.String())
				}
			}
			if m := l.lost[address]; m != nil {
				open[i] = m.Winner
			} else {
				l.lost[address] = nil
			}
		}
	}
}

// joining gives the merge that put two addresses together.
func (l *mergeLog) joining(a, b schema.Pos) (last *merge) {
	for a != b {
		if last = l.lost[a]; last != nil && last.before(l.lost[b]) {
			a = last.Winner
		} else if last = l.lost[b]; last != nil {
			b = last.Winner
		} else {
			return nil
		}
	}
	return last
}

// under reports whether an address was in an entity before that lost.
func (l *mergeLog) under(address, entity schema.Pos) bool {
	for address > entity && l.lost[address] != nil {
		address = l.lost[address].Winner
	}
	return address == entity
}

const maxAhead = 2048

// ahead adds the winners' earlier merges. A wallet that grew one transaction at
// a time yields one step a round, and would otherwise cost a read for each. It
// reads further ahead the more rounds the last read served.
func (l *mergeLog) ahead(ctx context.Context, merges []*merge) ([]*merge, error) {
	m, n := merges[0], min(4*l.served, maxAhead)
	if l.served = 0; len(merges) > 2 {
		return merges, nil
	}
	if m.Input.IsOutput() {
		return append(merges, graph.Column(l.Layered.Siblings(m.Merge, n), func(s *layers.Merge) *merge { return l.note(s.Merge, s.Rule.String()) })...), nil
	}
	earlier := graph.Lookup{Limit: n, Last: true, Within: func(int) graph.Range { return graph.Range{To: m.Input - 1} }}
	err := graph.Find(ctx, l.View, schema.Gains, []schema.Pos{m.Winner}, earlier, func(_ int, g *schema.Gain) {
		merges = append(merges, l.note(schema.Merge{Loser: g.Loser, Input: g.Input, Winner: g.Winner}, owners.CommonInputs))
	})
	return merges, err
}
