// Package outliers clusters the payments between entities, and ranks those that
// lie farthest from a centre. It reads them twice: to sum up the entities and
// draw a sample, and to score them all.
package outliers

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/study"
)

// Version changes when the same graph, labels and settings would rank otherwise.
const Version = 1

// fewest is the payments that it takes to say what is usual.
const fewest = 100

// Kind runs the study.
var Kind = study.KindOf(defaults, run)

func run(ctx context.Context, w *study.Work, s Settings) error {
	result, seed := new(assayv1.OutlierStudy), w.Study.GetRequest().GetSeed()
	w.Study.Result = &assayv1.Study_Outliers{Outliers: result}
	found, err := newSurvey(ctx, w, s, result)
	if err != nil {
		return err
	}
	if result.Payments < fewest {
		w.Study.Notes = append(w.Study.Notes, "A study of outliers needs 100 payments. Scan or choose more blocks.")
		return nil
	}
	standard := standardise(found.profiles, found.sampled)
	whole, err := newSpace(ctx, standard.rows(found.sampled, len(standard.columns)), s, seed)
	plain := whole
	if err == nil && len(standard.columns) > plainColumns {
		plain, err = newSpace(ctx, standard.rows(found.sampled, plainColumns), s, seed)
	}
	if err != nil {
		return err
	}
	w.Progress(0, 1, "comparisons")
	if result.Quality, err = compare(ctx, plain, found.sampled, standard.rows(found.illicit, plainColumns), s.K); err != nil {
		return err
	}
	centres, err := whole.centres(ctx, s.Method, s.K)
	if err != nil {
		return err
	}
	result.Sampled, result.Illicit, result.Method, result.K = int64(len(found.sampled)), int64(len(found.illicit)), s.Method, int32(s.K)
	result.Columns = graph.Column(standard.columns, func(c *column) string { return c.name })
	result.Components, result.Variance = int32(whole.projected.Width), whole.pca.Share(whole.projected.Width)
	result.MeanDistance = stat.Mean(distances(whole.rows, centres), nil)

	r := &ranking{standard: standard, centres: centres, top: s.Top, perEntity: s.PerEntity, floor: math.Pow(max(farOut*result.MeanDistance, leastDistance), 2)}
	if err := found.each(ctx, "batches scored", func(b *batch) { r.add(b.payments) }, func(*batch) {}); err != nil {
		return err
	}
	err = found.pin.Read(ctx, func(v *graph.View) (err error) {
		result.Outliers, err = describe(ctx, v, r, found.entities.Keys)
		return err
	})
	if err != nil {
		return err
	}
	if plain != whole {
		w.Study.Notes = append(w.Study.Notes, "The methods are compared without the columns of labelled contacts, which would give the labels away. The ranking has them.")
	}
	if err := w.CSV(outlierTable(result.Outliers, r), qualityTable(result.Quality), componentTable(whole.pca, standard.columns)); err != nil {
		return err
	}
	odd := standard.rows(graph.Column(r.best, func(c *candidate) payment { return c.payment }), centres.Width)
	return w.Draw(figures(result, whole, centres, odd)...)
}

func describe(ctx context.Context, v *graph.View, r *ranking, entities []schema.Pos) (all []*assayv1.Outlier, err error) {
	params, err := network.Params(v.Network)
	if err != nil {
		return nil, err
	}
	txids, err := v.TxIDs(ctx, graph.Column(r.best, func(c *candidate) schema.Pos { return c.tx }))
	if err != nil {
		return nil, err
	}
	var sides []schema.Pos
	for _, c := range r.best {
		sides = append(sides, entities[c.from], entities[c.to])
	}
	keys, err := v.Keys(ctx, sides)
	if err != nil {
		return nil, err
	}
	addresses := graph.Column(keys, func(key *[]byte) *string {
		if text, ok := script.Address(*key, params); ok {
			return &text
		}
		return nil
	})
	for i, c := range r.best {
		all = append(all, &assayv1.Outlier{
			Rank: int32(i + 1), Txid: txids[i], Height: c.tx.Height(), Sender: addresses[2*i], Recipient: addresses[2*i+1],
			AmountSat: c.amount, Distance: math.Sqrt(c.squared), OddColumns: r.oddColumns(&c.payment),
		})
	}
	return all, nil
}
