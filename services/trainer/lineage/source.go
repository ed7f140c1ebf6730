package lineage

import (
	"context"
	"sync"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// Source is a graph's transactions, with their levels in place of their features.
type Source struct {
	*rows.Chain
	// Judged has the labels from verdicts, which overrule the rules.
	Judged  *labels.Set
	request *assayv1.TrainRequest
}

// Open takes from a request only how to draw the labelled rows.
func Open(pin *rows.Pin, req *assayv1.TrainRequest) *Source {
	return &Source{Chain: &rows.Chain{Pin: pin}, request: req}
}

var columns = sync.OnceValue(Columns)

// Columns implements rows.Source.
func (s *Source) Columns() []string { return columns() }

// Version implements rows.Source.
func (s *Source) Version() int { return Version }

// Until implements rows.Source. Descendants above the height do not show.
func (s *Source) Until(ctx context.Context, height int32) (rows.Source, error) {
	pin, err := s.Pin.Until(ctx, int64(height))
	return &Source{&rows.Chain{Pin: pin}, s.Judged, s.request}, err
}

// Around implements rows.Source. A row holds its own trees, so it adds no neighbours.
func (s *Source) Around(ctx context.Context, keys []uint64, _ rows.Reach) (*dataset.Set, error) {
	set := &dataset.Set{Keys: keys}
	return set, s.Read(ctx, func(v *graph.View) (err error) {
		set.X, err = Rows(ctx, v, rows.Positions(keys))
		return err
	})
}

const ruleNote = "The rows are rule-labelled: mixing is what the rules call a CoinJoin or a mixer's payout, unless a verdict says otherwise. The figures measure agreement with the rules."

// Classes implements rows.Labelled.
func (s *Source) Classes(ctx context.Context) (set *dataset.Set, notes []string, err error) {
	err = s.Read(ctx, func(v *graph.View) (err error) {
		set, err = ruleLabelled(ctx, v, s.Judged, int(s.request.GetMaxRows()), s.request.GetSeed())
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return set, append([]string{ruleNote}, s.Notes(set)...), nil
}
