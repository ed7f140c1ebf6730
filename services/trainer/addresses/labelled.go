package addresses

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// Labelled is the addresses, with the classes that some labels give them. It implements rows.Open.
type Labelled struct {
	*kept
	labels  *labels.Set
	request *assayv1.TrainRequest
	owners  bool
}

// NewLabelled has owners as its classes, or else categories.
func NewLabelled(pin *rows.Pin, set *labels.Set, req *assayv1.TrainRequest, owners bool) (*Labelled, error) {
	s, err := New(pin, req.GetFeatures())
	return &Labelled{keep(s), set, req, owners}, err
}

// Unlabelled implements rows.Open. It takes one address from an entity, so that
// a large service which nobody has labelled is not learned as a stranger.
func (l *Labelled) Unlabelled(ctx context.Context, most int) (s *dataset.Set, err error) {
	err = l.Read(ctx, func(v *graph.View) error {
		drawn, err := draw(ctx, v, 8*most, l.request.GetSeed())
		if err != nil {
			return err
		}
		placed, err := l.labels.Place(ctx, v)
		if err != nil {
			return err
		}
		entities, err := v.Entities(ctx, drawn)
		taken := map[schema.Pos]bool{}
		s = new(dataset.Set)
		for i, e := range entities {
			if len(s.Keys) < most && !taken[e] && placed.ByEntity[e] == nil && placed.ByAddress[drawn[i]] == nil {
				taken[e], s.Keys, s.Steps = true, append(s.Keys, uint64(drawn[i])), append(s.Steps, int32(drawn[i].Height()))
			}
		}
		return err
	})
	return s, err
}

// draw picks n outputs of random blocks, and gives those that are an address's first.
func draw(ctx context.Context, v *graph.View, n int, seed uint64) ([]schema.Pos, error) {
	random, starts := rand.New(rand.NewPCG(seed, 4)), make([]schema.Pos, n)
	for i := range starts {
		starts[i] = schema.BlockStart(v.From() + random.Int64N(v.Height()-v.From()+1))
	}
	blocks, err := graph.Get(ctx, v, schema.Blocks, starts)
	if err != nil {
		return nil, err
	}
	outputs := graph.Column(blocks, func(b *schema.Block) schema.Pos {
		return schema.FirstOutput(b.Pos.Height()) + schema.Pos(random.Uint64N(max(b.Outputs, 1)))
	})
	first := make([]schema.Pos, n)
	err = graph.Scan(ctx, v, schema.Scripts, graph.Points(outputs), func(i int, item *schema.Item, _ []byte) { first[i] = item.Pos })
	return slices.DeleteFunc(first, func(p schema.Pos) bool { return p == 0 }), err
}
