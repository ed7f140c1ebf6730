package outliers

import (
	"context"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/measure"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/graphs"
	"github.com/assay-btc/assay/services/trainer/study"
	"github.com/assay-btc/assay/services/trainer/windows"
)

// survey is what one pass over the range learns.
type survey struct {
	*stream
	entities *graphs.Graph // without its edges
	profiles *profiles
	// illicit is drawn apart, since such payments are few.
	sampled, illicit []payment
}

func newSurvey(ctx context.Context, w *study.Work, s Settings, result *assayv1.OutlierStudy) (*survey, error) {
	pin, err := w.Graph()
	if err != nil {
		return nil, err
	}
	if result.From, result.To, err = w.Heights(pin); err != nil {
		return nil, err
	}
	set, err := w.Labels()
	if err != nil {
		return nil, err
	}
	found := &survey{stream: &stream{reader: reader{from: result.From}, pin: pin, progress: w.Progress}}
	err = pin.Read(ctx, func(v *graph.View) (err error) {
		if found.entities, err = graphs.Build(ctx, v, graphs.Entities, result.From, result.To, s.MemoryMiB); err != nil {
			return err
		}
		if found.labels, err = place(ctx, v, set, found.entities); err == nil {
			err = windows.EachBlock(ctx, v, result.From, result.To, func(b *schema.Block) { found.windows = windows.Add(found.windows, b, endsPerWindow) })
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	rank, _, err := measure.PageRank(ctx, found.entities.Graph)
	if err != nil {
		return nil, err
	}
	for i := range rank {
		rank[i] *= float32(len(rank))
	}
	found.entities.Graph, found.entityOf = nil, found.entities.Holder
	found.profiles = newProfiles(rank[:len(found.entities.Keys)], found.labels.used)

	seed := w.Study.GetRequest().GetSeed()
	all, illicit := newSample(s.Sample, seed), newSample(s.Sample, seed)
	err = found.each(ctx, "batches summed", func(*batch) {}, func(b *batch) {
		found.profiles.add(b)
		for i := range b.payments {
			if all.offer(&b.payments[i]); b.payments[i].illicit {
				illicit.offer(&b.payments[i])
			}
		}
		result.Coinjoins += b.coinJoins
		result.UnknownSenders += b.unknown
	})
	result.Payments, found.sampled, found.illicit = int64(all.seen), all.payments(), illicit.payments()
	return found, err
}
