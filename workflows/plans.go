package workflows

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/parser/plan"
)

// PlanScan has a parser plan the scan, and makes its build the pending one.
func (a *Activities) PlanScan(ctx context.Context, job string, req *assayv1.ScanRequest) (*build.Planned, error) {
	request := plan.Request{
		Source: req.GetSource(), From: -1, To: -1, Network: req.GetNetwork(), Rescan: req.GetRescan(), Disposable: req.GetDisposable(),
		Shards: int(req.GetShards()), DefaultShards: a.Shards.Default, RangeBytes: req.GetRangeBytes(), Settings: req.GetSettings(),
	}
	if req.From != nil {
		request.From = req.GetFrom()
	}
	if req.To != nil {
		request.To = req.GetTo()
	}
	state, err := a.comeBack(ctx, job)
	if err == nil && state.Base() != state.Graph {
		request, err = a.catchUp(ctx, request, state)
	}
	if err != nil {
		return nil, err
	}
	planned, err := a.survey(ctx, job, request)
	if err != nil {
		return nil, err
	}
	if planned.Added+planned.Removed == 0 && a.compacting(ctx, state) {
		// The scan's own build, which only notes the source, is planned again afterwards.
		return &build.Planned{Build: state.Pending, Resumed: true, More: true, Compacting: true}, nil
	}
	if state.Pending != "" && !planned.Resumed {
		// The space that the old build takes is needed first. Freeing it takes
		// the new plan too, but a survey is quick the second time.
		if err = a.Abandon(ctx, job, ""); err == nil {
			planned, err = a.survey(ctx, job, request)
		}
	}
	if err == nil && !planned.Resumed {
		err = a.begin(ctx, job, planned.Build)
	}
	if err == nil && planned.Beside {
		err = a.stepAside(ctx, job)
	}
	if err != nil {
		return nil, err
	}
	return planned, a.Catalog.ChangeJob(ctx, job, func(j *assayv1.Job) {
		j.BlocksAdded, j.BlocksRemoved = j.BlocksAdded+planned.Added, max(j.BlocksRemoved, planned.Removed)
		warn(j, planned.Warnings...)
	})
}

// compacting reports whether the pending build is a compaction that can go on.
func (a *Activities) compacting(ctx context.Context, state catalog.State) bool {
	if state.Pending == "" || state.Incarnations == nil {
		return false
	}
	b, err := a.Catalog.Plan(ctx, state.Pending)
	return err == nil && b.Kind == build.Compact && b.Over == state.Graph
}

// maxWarnings bounds the record of a job that runs for years. The newest stay.
const maxWarnings = 100

func warn(j *assayv1.Job, warnings ...string) {
	for _, w := range warnings {
		if !slices.Contains(j.Warnings, w) {
			j.Warnings = append(j.Warnings, w)
		}
	}
	j.Warnings = j.Warnings[max(len(j.Warnings)-maxWarnings, 0):]
}

// survey runs the Plan stage, as the one task of a build that has only the stored graph.
func (a *Activities) survey(ctx context.Context, job string, request plan.Request) (*build.Planned, error) {
	state, err := a.Catalog.State(ctx)
	if err != nil {
		return nil, err
	}
	request.Over, request.CatchUp = state.Base(), state.Base() != state.Graph
	m, err := a.Catalog.Manifest(ctx, request.Over)
	if err != nil {
		return nil, err
	}
	b := &build.Build{ID: build.NewID(), Kind: build.Scan, Base: m, CatchUp: request.CatchUp}
	input, err := json.Marshal(request)
	if err = errors.Join(err, a.Catalog.PutBuild(ctx, b)); err != nil {
		return nil, err
	}
	results, err := a.watch(ctx, job, b, build.Plan, [][]byte{input})
	if err != nil {
		return nil, err
	}
	return results[0].Planned, nil
}

// PlanCompaction makes a compaction the pending build and returns its id, or
// returns "" if none is due.
func (a *Activities) PlanCompaction(ctx context.Context, job string) (string, error) {
	state, m, err := a.Catalog.Current(ctx)
	if err != nil {
		return "", err
	}
	b := build.Compaction(m, state.Graph, kindOf(job) == kindFollow)
	if b == nil {
		return "", nil
	}
	return a.start(ctx, job, b)
}

// start stores a build that needs no survey, and makes it the pending one.
func (a *Activities) start(ctx context.Context, job string, b *build.Build) (string, error) {
	if err := a.Catalog.PutBuild(ctx, b); err != nil {
		return "", err
	}
	return b.ID, a.begin(ctx, job, b.ID)
}
