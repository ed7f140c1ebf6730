package gateway

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/assay-btc/assay/internal/render"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/trace"
	"github.com/assay-btc/assay/services/gateway/export"
)

const nodesInPiece = 50_000

// exportedTrace is kept between pieces. A server that lacks it traces again, with the same result.
type exportedTrace struct {
	*export.Traced
	ground  *trace.Ground
	summary *assayv1.TraceSummary
}

func (e *exporter) trace(ctx context.Context) (*exportedTrace, error) {
	req := e.req.GetTrace()
	options, stops, err := CheckLimits(req.GetLimits())
	if options.Backward = req.GetBackward(); err != nil {
		return nil, invalid(err)
	}
	return e.kept.traced.Get(ctx, string(render.JSON(nil, req)), func() (t *exportedTrace, err error) {
		g, starts, err := e.setOut(ctx, req, stops, &options)
		if err != nil {
			return nil, err
		}
		t = &exportedTrace{ground: g}
		if t.Traced, err = export.Trace(ctx, t.ground, starts, options); err != nil {
			return nil, err
		}
		t.summary, err = e.summary(ctx, t.ground, t.Result, options)
		return t, err
	})
}

func (e *exporter) startGraph(ctx context.Context, answer *assayv1.ExportResponse) error {
	t, err := e.trace(ctx)
	if err != nil {
		return err
	}
	start := strings.TrimSpace(e.req.GetTrace().GetStart())
	answer.Record.Start, answer.Record.Trace = &start, t.summary
	answer.Chunks = append(answer.Chunks, export.GraphStart(start, t.summary))
	for row := 0; row < len(t.Txs); row += nodesInPiece {
		answer.Pieces = append(answer.Pieces, fmt.Sprint("transactions.", row))
	}
	for row := 0; row < len(t.Coins); row += nodesInPiece {
		answer.Pieces = append(answer.Pieces, fmt.Sprint("outputs.", row))
	}
	answer.Pieces = append(answer.Pieces, lastPiece)
	return nil
}

func (e *exporter) graphPiece(ctx context.Context) ([]*assayv1.ExportChunk, error) {
	if e.req.GetPiece() == lastPiece {
		return []*assayv1.ExportChunk{export.GraphEnd()}, nil
	}
	nodes, number, _ := strings.Cut(e.req.GetPiece(), ".")
	row, err := strconv.Atoi(number)
	if err != nil || row < 0 {
		return nil, export.ErrNoPiece
	}
	switch t, err := e.trace(ctx); {
	case err != nil:
		return nil, err
	case nodes == "transactions" && row < len(t.Txs):
		txs := t.Txs[row:min(row+nodesInPiece, len(t.Txs))]
		txids, err := e.TxIDs(ctx, txs)
		return []*assayv1.ExportChunk{export.TxNodes(txs, txids)}, err
	case nodes == "outputs" && row < len(t.Coins):
		names, err := e.nameEnds(ctx, t.ground, t.Coins[row:min(row+nodesInPiece, len(t.Coins))], e.req.GetTrace())
		return []*assayv1.ExportChunk{t.CoinNodes(row, names)}, err
	}
	return nil, export.ErrNoPiece
}
