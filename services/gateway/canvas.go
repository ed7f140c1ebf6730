package gateway

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/trace"
	"github.com/assay-btc/assay/services/gateway/canvas"
)

const defaultStepOutputs = 300

// drawer answers one DrawTraceRequest.
type drawer struct {
	*query
	ground  *trace.Ground
	options trace.Options
	req     *assayv1.DrawTraceRequest
	// places has the position of each output and transaction that a step names.
	places map[string]schema.Pos
	// left is how many more outputs the drawing may have.
	left     int64
	sheet    canvas.Sheet
	strands  []*assayv1.Strand
	cautions []string
}

// DrawTrace implements the RPC.
func (s *Server) DrawTrace(ctx context.Context, req *assayv1.DrawTraceRequest) (*assayv1.Drawing, error) {
	options, stops, err := CheckLimits(req.GetLimits())
	if err != nil {
		return nil, invalid(err)
	}
	return read(ctx, s, func(q *query) (_ *assayv1.Drawing, err error) {
		d := &drawer{query: q, options: options, req: req, left: assayv1.MaxDrawnOutputs}
		if d.ground, err = q.ground(ctx, stops); err != nil {
			return nil, err
		}
		if err := d.placeSteps(ctx); err != nil {
			return nil, err
		}
		if err := d.takeSteps(ctx); err != nil {
			return nil, err
		}
		return d.finish(ctx)
	})
}

func (d *drawer) placeSteps(ctx context.Context) error {
	var ids []string
	var named []deposit
	for _, step := range d.req.GetSteps() {
		if at, is, err := parseDeposit(step.Node); is && err == nil {
			ids, named = append(ids, step.Node), append(named, at)
		}
	}
	outputs, err := d.outputsOf(ctx, named)
	d.places = map[string]schema.Pos{}
	for i, found := range outputs {
		if len(found) > 0 && named[i].vout < 0 {
			d.places[ids[i]] = found[0].Tx
		} else if len(found) > 0 {
			d.places[ids[i]] = found[0].Pos
		}
	}
	return err
}

// following reads a step that follows funds. Hops is 0 for any other.
func following(step *assayv1.DrawStep) (backward bool, hops int32) {
	switch way, all := strings.CutSuffix(step.GetAction(), "-all"); {
	case way != "forward" && way != "backward":
		return false, 0
	case all:
		return way == "backward", canvas.ToTheEnds
	default:
		return way == "backward", 1
	}
}

func (d *drawer) named(action string) (ids []string) {
	for _, step := range d.req.GetSteps() {
		if step.Action == action {
			ids = append(ids, step.Node)
		}
	}
	return ids
}

// takeSteps draws the start's strand, and one more for each pick and for each
// step that goes from a node in a direction in which no strand passes it.
func (d *drawer) takeSteps(ctx context.Context) error {
	start, err := d.nodeName(ctx, d.req.GetStart())
	if err == nil {
		err = d.addStrand(ctx, &assayv1.Strand{Start: start, Backward: d.req.GetBackward()}, nil)
	}
	idle, removed := 0, d.named("remove")
	for i := 0; i < len(d.req.GetSteps()) && err == nil; i++ {
		step := d.req.Steps[i]
		backward, hops := following(step)
		switch n := d.sheet.Find(step.Node); {
		case slices.Contains(removed, step.Node) || hops == 0 && step.Action != "pick":
		case step.Action == "pick":
			if offer := d.offerOf(step); offer == nil {
				idle++
			} else if !slices.ContainsFunc(d.strands, func(s *assayv1.Strand) bool { return s.Start == step.Node && s.PickedAt != nil }) {
				err = d.addStrand(ctx, &assayv1.Strand{Start: step.Node, Backward: d.strands[offer.Strand].Backward, PickedAt: &step.Mixer}, step)
			}
		case n == nil || n.Kind != canvas.Address && d.places[n.Id] == 0:
			idle++
		case !slices.ContainsFunc(n.Marks, func(m *assayv1.Mark) bool { return d.strands[m.Strand].Backward == backward }):
			err = d.addStrand(ctx, &assayv1.Strand{Start: step.Node, Backward: backward}, step)
		}
	}
	if idle > 0 {
		d.caution("Left out: %s from what this drawing does not reach.", words.Counted(idle, "step"))
	}
	return err
}

// nodeName is the usual spelling of a start.
func (d *drawer) nodeName(ctx context.Context, text string) (string, error) {
	at, is, err := parseDeposit(text)
	switch {
	case !is:
		text, _, err = d.findAddress(ctx, text)
		return text, err
	case at.vout < 0:
		return at.txid.String(), err
	}
	return fmt.Sprint(at.txid.String(), ":", at.vout), err
}

func (d *drawer) caution(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(d.cautions, text) {
		d.cautions = append(d.cautions, text)
	}
}

func (d *drawer) finish(ctx context.Context) (*assayv1.Drawing, error) {
	if n := d.sheet.Remove(d.named("remove")); n > 0 {
		d.caution("Removed from the picture by hand: %s.", words.Counted(n, "output"))
	}
	if !d.req.GetUnfolded() {
		keep, unfolded := map[string]bool{d.strands[0].Start: true}, map[string]int{}
		for _, id := range d.req.GetKeep() {
			keep[id] = true
		}
		for _, step := range d.req.GetSteps() {
			if keep[step.Node] = true; step.Action == "unfold" {
				unfolded[step.Node]++
			}
		}
		d.sheet.Fold(keep, unfolded)
	}
	d.sheet.Describe(d.strands)
	canvas.Layout(d.sheet.Nodes, d.sheet.Edges)
	drawing := &assayv1.Drawing{Nodes: d.sheet.Nodes, Edges: d.sheet.Edges, Strands: d.strands, Cautions: d.cautions, Basis: d.strands[0].Summary.Basis}
	for _, s := range d.strands {
		s.Summary.Basis = nil
	}
	var err error
	drawing.TipHash, err = d.hashAt(ctx, d.Height())
	return drawing, err
}
