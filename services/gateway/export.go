package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/mixer"
	"github.com/assay-btc/assay/services/detector/shape"
	"github.com/assay-btc/assay/services/gateway/export"
)

// A piece is named "blocks.FROM.TO", "findings.KIND.POSITION", "transactions.ROW", "outputs.ROW" or "end".
const lastPiece = "end"

// exporter answers one call of an export, on the revision that the export began with.
type exporter struct {
	*query
	req   *assayv1.ExportRequest
	kept  *exportedGraph
	whole export.Span
}

// Export implements the RPC.
func (s *Server) Export(ctx context.Context, req *assayv1.ExportRequest) (*assayv1.ExportResponse, error) {
	if err := req.Validate(); err != nil {
		return nil, invalid(err)
	}
	answer, err := read(ctx, s, func(now *query) (*assayv1.ExportResponse, error) {
		r, err := now.exportRevision(ctx, req.GetRevision())
		if err != nil {
			return nil, err
		}
		return now.atRevision(ctx, r, func(q *query, kept *exportedGraph) (*assayv1.ExportResponse, error) {
			e := &exporter{q, req, kept, export.Span{From: max(req.GetFrom(), q.From()), To: q.Height()}}
			if req.To != nil {
				e.whole.To = min(req.GetTo(), q.Height())
			}
			if req.GetPiece() == "" {
				return e.start(ctx, r)
			}
			return e.piece(ctx)
		})
	})
	if errors.Is(err, export.ErrNoPiece) {
		err = invalid(err)
	}
	return answer, err
}

func (e *exporter) source(ctx context.Context) *export.Source {
	placed := func() (*labels.Placed, error) { return e.placedLabels(ctx) }
	return &export.Source{View: e.View, Params: e.params, Name: e.name, Labels: placed, Whole: e.whole}
}

func (e *exporter) start(ctx context.Context, r revision) (*assayv1.ExportResponse, error) {
	record := &assayv1.ExportRecord{
		FormatNumber: export.FormatNumber, Format: e.req.GetFormat(), Network: e.Network, From: e.whole.From, To: e.whole.To,
		Height: r.height, Tip: r.tip, Digest: r.digest, LabelsVersion: nullIfEmpty(r.labels), Kinds: e.req.ChosenKinds(),
	}
	answer := &assayv1.ExportResponse{Record: record, Revision: new(r.String())}
	if e.req.GetFormat() == "graphml" {
		return answer, e.startGraph(ctx, answer)
	}
	spans, err := e.source(ctx).Cut(ctx, e.req.GetFormat())
	if err != nil {
		return nil, err
	}
	if len(spans) == 0 {
		return nil, e.notFound("a block of that range")
	}
	for _, kind := range record.GetKinds() {
		from := schema.BlockStart(e.whole.From)
		if strings.HasPrefix(kind, "mixer") {
			from = schema.Pos(mixer.ChainOf(from, 0))
		}
		answer.Pieces = append(answer.Pieces, findingsPiece(kind, from))
	}
	switch e.req.GetFormat() {
	case "tagpack":
		times, err := e.Times(ctx, []schema.Pos{schema.BlockStart(r.height)})
		answer.Chunks, answer.Pieces = append(answer.Chunks, export.TagPackStart(record, times[0])), append(answer.Pieces, lastPiece)
		return answer, err
	case "csv":
		answer.Chunks = export.Headers(e.req.ChosenTables())
	case "bitcoingraph":
		answer.Chunks = export.BitcoingraphHeaders()
	}
	if !slices.Equal(e.req.ChosenTables(), []string{"findings"}) {
		for _, span := range spans {
			answer.Pieces = append(answer.Pieces, fmt.Sprintf("blocks.%d.%d", span.From, span.To))
		}
	}
	return answer, nil
}

func findingsPiece(kind string, from schema.Pos) string {
	return fmt.Sprintf("findings.%s.%d", kind, from)
}

func (e *exporter) piece(ctx context.Context) (answer *assayv1.ExportResponse, err error) {
	answer = new(assayv1.ExportResponse)
	format, words := e.req.GetFormat(), strings.ReplaceAll(e.req.GetPiece(), ".", " ")
	is := func(pattern string, into ...any) bool {
		_, err := fmt.Sscanf(words, pattern, into...)
		return err == nil
	}
	var span export.Span
	var kind string
	var from schema.Pos
	switch blocks := is("blocks %d %d", &span.From, &span.To); {
	case format == "graphml":
		answer.Chunks, err = e.graphPiece(ctx)
	case blocks && format == "bitcoingraph":
		answer.Chunks, err = e.source(ctx).Bitcoingraph(ctx, span)
	case blocks && e.req.Tabular():
		answer.Chunks, err = e.source(ctx).Tables(ctx, span, format, e.req.ChosenTables())
	case is("findings %s %d", &kind, &from) && slices.Contains(e.req.ChosenKinds(), kind):
		return e.findings(ctx, kind, from)
	case words == lastPiece && format == "tagpack":
		answer.Chunks = append(answer.Chunks, export.TagPackEnd())
	default:
		err = export.ErrNoPiece
	}
	return answer, err
}

// findings gives one page of those that start within the export.
func (e *exporter) findings(ctx context.Context, kind string, from schema.Pos) (*assayv1.ExportResponse, error) {
	k := findingKinds[kind]
	leads, next, err := k.list(&finder{query: e.query, shape: shape.Defaults()}, ctx, from, assayv1.MaxPage)
	if err != nil {
		return nil, err
	}
	page := graph.Column(leads, func(l *lead) *assayv1.Finding { return l.Finding })
	page = slices.DeleteFunc(page, func(f *assayv1.Finding) bool { return f.GetHeight() > e.whole.To })
	answer := new(assayv1.ExportResponse)
	if next != schema.End && k.height(next) <= e.whole.To {
		answer.NextPiece = new(findingsPiece(kind, next))
	}
	var chunk *assayv1.ExportChunk
	if e.req.GetFormat() == "tagpack" {
		chunk = export.Tags(page)
	} else {
		chunk, err = export.Chunk(export.Findings(page), e.req.GetFormat(), fmt.Sprintf("%s-%013d", kind, from))
	}
	answer.Chunks = append(answer.Chunks, chunk)
	return answer, err
}
