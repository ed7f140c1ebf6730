package gateway

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/trace"
	"github.com/assay-btc/assay/services/gateway/canvas"
)

// traced is a strand that is still in positions.
type traced struct {
	*assayv1.Strand
	index  int32
	period trace.Period
	starts []trace.Coin
	moves  []trace.Move
	ends   []trace.End
}

// addStrand traces and draws a strand. The cause is the step that starts it, or nil for the first.
func (d *drawer) addStrand(ctx context.Context, s *assayv1.Strand, cause *assayv1.DrawStep) (err error) {
	if d.left <= 0 {
		d.cautionFull()
		return nil
	}
	t := &traced{Strand: s, index: int32(len(d.strands)), period: d.options.Period}
	if t.starts, err = d.startCoins(ctx, t); err != nil {
		return err
	}
	reach, o := d.reach(t, cause), d.options
	o.Backward, o.Period, o.Hops, o.MaxOutputs, o.Gate = s.Backward, t.period, 0, d.left, reach.Gate
	o.Watch = func(m trace.Move) {
		reach.Watch(m)
		t.moves = append(t.moves, m)
	}
	result, err := d.ground.Trace(ctx, t.starts, o)
	if err != nil {
		return err
	}
	if s.Summary, err = d.summary(ctx, d.ground, result, o); err != nil {
		return err
	}
	t.ends, d.left, d.strands = result.Ends, d.left-result.Outputs, append(d.strands, s)
	d.warn(s.Summary)
	return d.draw(ctx, t)
}

// reach applies to a strand every step that goes its way.
func (d *drawer) reach(t *traced, cause *assayv1.DrawStep) *canvas.Reach {
	r := canvas.NewReach(cmp.Or(d.req.GetLimits().GetMaxOutputs(), defaultStepOutputs))
	starts := graph.Column(t.starts, canvas.Key)
	if cause == nil {
		r.Allow(cmp.Or(d.options.Hops, canvas.ToTheEnds), starts...)
	}
	for _, step := range d.req.GetSteps() {
		backward, hops := following(step)
		at, placed := d.places[step.Node]
		if step.Action == "remove" && at.IsOutput() {
			r.Bar(at)
		}
		if hops == 0 || backward != t.Backward {
			continue
		}
		if step.Node == t.Start {
			r.Allow(hops, starts...)
		}
		if placed && step != cause {
			r.Allow(hops, at)
		}
	}
	return r
}

func (d *drawer) cautionFull() {
	d.caution("The drawing is cut short at its limit of %s outputs. Undo a step, or set a least amount.", words.Count(assayv1.MaxDrawnOutputs))
}

func (d *drawer) warn(s *assayv1.TraceSummary) {
	for _, r := range s.Reasons {
		open := words.ShortBTC(r.TaintSat) + " in " + words.Counted(r.Outputs, "output")
		switch r.Reason {
		case trace.SizeLimit.String():
			if d.left <= 0 {
				d.cautionFull()
			} else {
				d.caution("Cut short by the limit on outputs for one step: %s can be followed further.", open)
			}
		case trace.TimeLimit.String(), trace.AmountLimit.String(), trace.BeforeGraph.String(), trace.UnknownInputs.String():
			d.caution("Cut short (%s): %s.", canvas.Ending(r.Reason), open)
		}
	}
	for _, note := range s.Notes {
		d.caution("%s", note)
	}
}

// Candidates are offered for this many of a strand's outputs at mixers, the largest, and this many for each.
const maxOffers, maxOffered = 50, 200

// offer lists, at each mixer's node, what fits the outputs that came to it.
func (d *drawer) offer(ctx context.Context, t *traced, nodes *strandNodes) error {
	ends := slices.DeleteFunc(slices.Clone(t.ends), func(e trace.End) bool { return e.Reason != trace.Mixer })
	if len(ends) > maxOffers {
		d.caution("Only the %d largest outputs at mixers have their candidates listed.", maxOffers)
	}
	for _, e := range largest(ends, maxOffers) {
		candidates, err := d.candidates(ctx, d.ground, &e, t.Backward)
		if err != nil {
			return err
		}
		mixer := nodes.txs[e.Next]
		mixer.Offers = append(mixer.Offers, &assayv1.Offer{
			Strand: t.index, Output: nodes.of(e.Coin).Id, ValueSat: e.Value, Candidates: candidates[:min(len(candidates), maxOffered)], Fitting: int32(len(candidates)),
		})
	}
	return nil
}

// offerOf is nil for a pick that is not among its mixer's candidates.
func (d *drawer) offerOf(pick *assayv1.DrawStep) *assayv1.Offer {
	for _, offer := range d.sheet.Find(pick.Mixer).GetOffers() {
		if slices.ContainsFunc(offer.Candidates, func(c *assayv1.Candidate) bool { return outpointID(c.Txid, c.Vout) == pick.Node }) {
			return offer
		}
	}
	return nil
}
