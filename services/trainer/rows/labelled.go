package rows

import (
	"context"
	"fmt"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/features"
)

// LabelledChain is the graph's transactions, with the classes that some labels give them.
type LabelledChain struct {
	*Chain
	Labels  *labels.Set
	Request *assayv1.TrainRequest
}

// Classes implements Labelled.
func (c *LabelledChain) Classes(ctx context.Context) (s *dataset.Set, notes []string, err error) {
	err = c.Read(ctx, func(v *graph.View) (err error) {
		s, err = features.Classes(ctx, v, c.Labels, int(c.Request.GetMaxRows()), c.Request.GetSeed(), c.Request.GetCandidates())
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	notes = c.Notes(s)
	if c.Request.GetCandidates() {
		notes = append(notes, candidatesNote)
	}
	return s, notes, nil
}

const candidatesNote = "It learned from mixer candidates alone, and its scores of other transactions mean little."

// ChainNotes says what limits the worth of any figures on the chain.
func (p *Pin) ChainNotes() []string {
	if v := p.View(); v.Source.Disposable || v.Network == "regtest" {
		return []string{"The chain is simulated or a regtest one, so these figures say nothing about real money."}
	}
	return nil
}

// Notes says what limits the worth of figures on some of the chain's labelled rows.
func (c *Chain) Notes(s *dataset.Set) (notes []string) {
	notes = c.ChainNotes()
	for class, thinning := range s.Thinning {
		if thinning > 1 {
			notes = append(notes, fmt.Sprintf("One in %.1f of the %s transactions was sampled. The figures and the scores hold for that mix of classes.", thinning, s.Classes[class]))
		}
	}
	return notes
}
