package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/table"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// revision names what an export is of by its content. Any later graph that
// still has those blocks gives it again, by hiding the blocks above.
type revision struct {
	height      int64
	tip, digest string
	settings    uint64 // their hash
	labels      string
}

const noLabels = "none"

func (r revision) String() string {
	return fmt.Sprintf("%d.%s.%s.%x.%s", r.height, r.tip, r.digest, r.settings, cmp.Or(r.labels, noLabels))
}

// exportedGraph is the revision that was last exported. It stays in use while
// its tables last, so that a new block does not void what was derived from it.
type exportedGraph struct {
	*pinnedGraph
	of     revision
	set    memo.Cache[struct{}, *labels.Set]
	traced memo.Cache[string, *exportedTrace]
}

// exportRevision reads a revision's name, or with none gives the current revision.
func (q *query) exportRevision(ctx context.Context, name string) (r revision, err error) {
	if name != "" {
		_, err := fmt.Sscanf(strings.ReplaceAll(name, ".", " "), "%d %s %s %x %s", &r.height, &r.tip, &r.digest, &r.settings, &r.labels)
		if err != nil || r.height < 0 || r.height > assayv1.MaxHeight {
			return r, invalid(errors.New("the revision is not one that an export gave"))
		}
		r.labels = strings.TrimPrefix(r.labels, noLabels)
		return r, nil
	}
	set, err := q.labelSet(ctx)
	if err != nil {
		return r, err
	}
	r = revision{height: q.Height(), digest: q.Counts().Digest.String(), settings: xxh3.Hash(q.Settings), labels: set.Version()}
	r.tip, err = q.hashAt(ctx, r.height)
	return r, err
}

// atRevision answers from an export's revision, given a query on the current one.
func (q *query) atRevision(ctx context.Context, r revision, answer func(*query, *exportedGraph) (*assayv1.ExportResponse, error)) (*assayv1.ExportResponse, error) {
	if hash, err := q.hashAt(ctx, r.height); err != nil {
		return nil, err
	} else if hash != r.tip {
		return nil, status.Errorf(codes.FailedPrecondition, "block %d, with which the export began, was reorganised out of the graph; export again", r.height)
	}
	on := func(kept *exportedGraph) (*assayv1.ExportResponse, error) {
		then := &query{pinnedGraph: kept.pinnedGraph, server: q.server}
		_, err := then.labels.Get(ctx, struct{}{}, func() (*labels.Set, error) {
			return kept.set.Get(ctx, struct{}{}, func() (*labels.Set, error) { return then.labelsThen(ctx, r.labels) })
		})
		if err != nil {
			return nil, err
		}
		return answer(then, kept)
	}
	if kept := q.server.exporting.Load(); kept != nil && kept.of == r && kept.ID == q.ID {
		if result, err := on(kept); !errors.Is(err, table.ErrDamaged) && !errors.Is(err, catalog.ErrGone) {
			return result, err
		}
	}
	kept := &exportedGraph{pinnedGraph: q.pinnedGraph, of: r}
	if q.Height() > r.height {
		m, err := q.RolledBack(ctx, r.height)
		if err != nil {
			return nil, err
		}
		kept.pinnedGraph = &pinnedGraph{View: &graph.View{Manifest: m, Set: q.Set}, revision: r.String(), params: q.params, settings: q.settings}
	}
	if kept.Counts().Digest.String() != r.digest || xxh3.Hash(q.Settings) != r.settings {
		return nil, status.Error(codes.FailedPrecondition, "a rescan has changed the graph since the export began; export again")
	}
	q.server.exporting.Store(kept)
	return on(kept)
}

// labelsThen gives the labels of a version, which is empty for the time before any.
func (q *query) labelsThen(ctx context.Context, version string) (*labels.Set, error) {
	if version == "" {
		return new(labels.Lists).For(q.params), nil
	}
	_, then, err := q.server.labelsAt(ctx, version)
	if err != nil {
		return nil, err
	}
	return then.InForce(q.Manifest).For(q.params), nil
}
