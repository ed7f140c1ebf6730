package workflows

import (
	"context"
	"maps"
	"slices"

	"go.temporal.io/sdk/workflow"

	"github.com/assay-btc/assay/internal/build"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/parser/plan"
)

// Replay rebuilds some shards, and writes no table on any other.
func Replay(ctx workflow.Context, req *assayv1.ReplayRequest) error {
	return asWriter(ctx, func(ctx workflow.Context, job string) error { return replay(ctx, job, req) })
}

// replay keeps what is whole, takes what a backup has, and makes the rest
// again. Each build starts from the manifest of the one before, and only the
// last is published, when every layer that was touched has given its digest.
func replay(ctx workflow.Context, job string, req *assayv1.ReplayRequest) error {
	return restarting(ctx, job, func() error {
		var loss build.Loss
		if err := workflow.ExecuteActivity(ctx, activities.Recover, job, req).Get(ctx, &loss); err != nil {
			return err
		}
		var id string
		if len(loss.Segments) > 0 {
			if err := workflow.ExecuteActivity(ctx, activities.PlanReparse, job, req.GetSource(), loss.Segments).Get(ctx, &id); err != nil {
				return err
			}
			if err := runStages(ctx, job, id, build.Reparse); err != nil {
				return err
			}
		}
		for _, layer := range slices.Sorted(maps.Keys(loss.Partitions)) {
			if err := workflow.ExecuteActivity(ctx, activities.PlanReindex, job, id, layer, loss.Partitions[layer]).Get(ctx, &id); err != nil {
				return err
			}
			if err := runStages(ctx, job, id, build.Reindex); err != nil {
				return err
			}
		}
		if id == "" { // with nothing pending, this only frees what is unused
			return workflow.ExecuteActivity(ctx, activities.Abandon, job, "").Get(ctx, nil)
		}
		_, err := publish(ctx, job, id)
		return err
	})
}

// PlanReparse has a parser find the blocks of lost segments, and makes their
// build the pending one.
func (a *Activities) PlanReparse(ctx context.Context, job, source string, segments []int) (string, error) {
	planned, err := a.survey(ctx, job, plan.Request{Source: source, Lost: segments})
	if err != nil {
		return "", err
	}
	return planned.Build, a.begin(ctx, job, planned.Build)
}

// PlanReindex makes pending the build that derives a layer again, on what the
// build before it left, if there is one.
func (a *Activities) PlanReindex(ctx context.Context, job, before string, layer int, partitions []int) (string, error) {
	state, m, err := a.Catalog.Current(ctx)
	if err == nil && before != "" {
		_, m, err = a.finished(ctx, before)
	}
	if err != nil {
		return "", err
	}
	return a.start(ctx, job, build.Reindexing(m, state.Graph, layer, partitions))
}
