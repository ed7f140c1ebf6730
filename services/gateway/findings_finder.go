package gateway

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/internal/verdicts"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/shape"
)

// A page ends after this many reads, even if it has found nothing. A read is
// one transaction fetched by its position, which costs about as much as going
// through bytesPerRead of a segment's blocks.
const (
	briefReads, fullReads = 4000, 100_000
	bytesPerRead          = 10_000
)

// finder works out findings for one request.
type finder struct {
	*query
	req      *assayv1.ListFindingsRequest
	shape    shape.Settings
	verdicts *verdicts.Store
	// withoutService spares the joining of all chains into services.
	withoutService bool

	reads    int
	rankings rankings
}

// lead is a finding at its place in its kind's listing.
type lead struct {
	at schema.Pos
	*assayv1.Finding
}

// foundTx is a transaction whose findings are sought.
type foundTx struct {
	schema.Transaction
	id string
}

// findingKind is the two ways to the findings of a kind.
type findingKind struct {
	// list gives up to limit from a place on, and the place at which to go on, or schema.End.
	list func(f *finder, ctx context.Context, from schema.Pos, limit int) ([]lead, schema.Pos, error)
	// of gives those that a transaction is part of.
	of func(f *finder, ctx context.Context, tx *foundTx) ([]lead, error)
	// A place is a rank if ranked, and else a position shifted left by shift.
	ranked bool
	shift  int
	// confidence is set if all of the kind have the same.
	confidence func(*finder) int64
}

func (k findingKind) height(at schema.Pos) int64 { return (at >> k.shift).Height() }

var findingKinds = map[string]findingKind{
	"mixer":         {list: (*finder).mixers, of: (*finder).mixersOf, shift: 1},
	"mixer-service": {list: (*finder).mixerServices, of: (*finder).mixerServicesOf, shift: 1},
	"coinjoin":      {list: (*finder).coinJoins, of: (*finder).coinJoinsOf},
	"peel-chain":    {list: (*finder).peelChains, of: (*finder).peelChainsOf, confidence: func(f *finder) int64 { return f.shape.PeelConfidence }},
	"sweep":         shapeKind(shape.Sweep, func(f *finder) int64 { return f.shape.SweepConfidence }),
	"batch-payout":  shapeKind(shape.BatchPayout, func(f *finder) int64 { return f.shape.BatchConfidence }),
	"market-trade":  shapeKind(shape.MarketTrade, func(f *finder) int64 { return f.shape.TradeConfidence }),
	"score":         {list: (*finder).scores, of: (*finder).scoresOf, ranked: true},
	"outlier":       {list: (*finder).outliers, of: (*finder).outliersOf, ranked: true},
}

// find is read with a finder, which has the verdicts as they stand.
func find[T any](ctx context.Context, s *Server, req *assayv1.ListFindingsRequest, answer func(*finder) (T, error)) (result T, err error) {
	views, err := settings.ForViews(req.GetSettings())
	if err != nil {
		return result, invalid(err)
	}
	return read(ctx, s, func(q *query) (T, error) {
		judged, err := s.verdictStore.Get(ctx, struct{}{}, func() (*verdicts.Store, error) { return verdicts.OpenStore(ctx, s.Catalog) })
		if err == nil {
			err = judged.Refresh(ctx)
		}
		if err != nil {
			return result, err
		}
		return answer(&finder{query: q, req: req, shape: views.Shape, verdicts: judged, withoutService: req.GetBrief()})
	})
}

func (f *finder) tired() bool {
	return f.reads >= fullReads || f.req.GetBrief() && f.reads >= briefReads
}

func (f *finder) lastHeight() int64 {
	if f.req != nil && f.req.To != nil {
		return f.req.GetTo()
	}
	return assayv1.MaxHeight
}

// wantedRule drops the version from a score's NAME@VERSION, which picks the model and is no part of the rule.
func (f *finder) wantedRule() (rule string, versioned bool) {
	if f.req.GetKind() != "score" {
		return f.req.GetRule(), false
	}
	rule, _, versioned = strings.Cut(f.req.GetRule(), "@")
	return rule, versioned
}

// wants applies the filters that need no id, and so can come before a finding is described.
func (f *finder) wants(rule string, confidence int32, height int64) bool {
	wanted, _ := f.wantedRule()
	return cmp.Or(wanted, rule) == rule && confidence >= f.req.GetMinConfidence() && height >= f.req.GetFrom() && height <= f.lastHeight()
}

// passes gives a finding its verdict, and applies every filter.
func (f *finder) passes(finding *assayv1.Finding) bool {
	finding.Verdict = verdictMessage(f.verdicts.Of(finding.GetKind(), finding.GetId()))
	states := []string{"", "all", cmp.Or(finding.GetVerdict().GetState(), verdicts.Open)}
	return slices.Contains(states, f.req.GetState()) && f.wants(finding.GetRule(), finding.GetConfidence(), finding.GetHeight())
}

// subject gives nil for a transaction that the graph lacks.
func (f *finder) subject(ctx context.Context, txid string) (*foundTx, error) {
	id, err := parseHash(txid, "a txid")
	if err != nil {
		return nil, err
	}
	at, err := f.FindTxs(ctx, []schema.Hash{id})
	if err != nil || at[0] == graph.None {
		return nil, err
	}
	txs, err := f.Transactions(ctx, at)
	if err != nil {
		return nil, err
	}
	f.reads += 10 + (len(txs[0].In)+len(txs[0].Out))/20
	return &foundTx{txs[0], id.String()}, nil
}

// locateTxs finds txids that Assay itself wrote.
func (q *query) locateTxs(ctx context.Context, txids []string) ([]schema.Pos, error) {
	return q.FindTxs(ctx, graph.Column(txids, func(id *string) schema.Hash {
		hash, _ := parseHash(*id, "")
		return hash
	}))
}

// listed cuts a finding's transactions to the first, if the request is brief.
func listed[T any](f *finder, all []T) []T {
	if f.req.GetBrief() {
		return all[:min(len(all), 1)]
	}
	return all
}
