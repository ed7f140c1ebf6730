package trainer

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/evaluate"
	"github.com/assay-btc/assay/services/trainer/rows"
	"github.com/assay-btc/assay/services/trainer/tasks"
)

// pageRows keeps an answer within one message, and pageValues a page of wide rows within seconds.
const pageRows, pageValues = 25_000, 12_000_000

// Predict scores the rows that a request names, or a page of all.
func (s *Server) Predict(ctx context.Context, req *assayv1.PredictRequest) (*assayv1.PredictResponse, error) {
	m, err := s.Load(ctx, req.GetModel())
	if err != nil {
		return nil, err
	}
	least := m.Record.GetRequest().GetMinConfidence()
	if req.MinConfidence != nil {
		if least = req.GetMinConfidence(); m.Fitted.Calibration == nil {
			return nil, tasks.ErrNoConfidence
		}
	}
	if err := assayv1.CheckConfidence(least); err != nil {
		return nil, err
	}
	source, err := s.Rows(ctx, m, req.GetElliptic())
	if err != nil {
		return nil, err
	}
	answer := new(assayv1.PredictResponse)
	asked, err := keysOf(ctx, source, req, answer)
	if err != nil || len(asked) == 0 {
		return answer, err
	}
	// A row is scored once, however often it is asked for.
	keys := slices.Compact(slices.Sorted(slices.Values(asked)))
	p, err := m.Fitted.Predict(ctx, source, keys)
	if err != nil {
		return nil, err
	}
	ids, err := source.Names(ctx, keys)
	if err != nil {
		return nil, err
	}
	classes, name := evaluate.Predicted(p), m.String()
	for _, key := range asked {
		row, _ := slices.BinarySearch(keys, key)
		said := &assayv1.Prediction{Id: ids[row], Class: m.Record.GetClasses()[classes[row]], Score: float64(p.Row(row)[m.Fitted.Scored(p, row)]), Model: name}
		if m.Fitted.Calibration != nil {
			if said.Likeliest, said.Confidence = new(said.GetClass()), new(float64(p.Row(row)[classes[row]])); said.GetConfidence() < least {
				said.Class = assayv1.Unknown
			}
		}
		answer.Predictions = append(answer.Predictions, said)
	}
	return answer, nil
}

// keysOf notes in the answer the ids that are missing, or the next page.
func keysOf(ctx context.Context, source rows.Source, req *assayv1.PredictRequest, answer *assayv1.PredictResponse) (keys []uint64, err error) {
	if len(req.GetIds()) > 0 {
		found, err := source.Find(ctx, req.GetIds())
		for i, key := range found {
			if key == rows.Missing {
				answer.Missing = append(answer.Missing, req.GetIds()[i])
			} else {
				keys = append(keys, key)
			}
		}
		return keys, err
	}
	cursor, to := uint64(0), int64(math.MaxInt64)
	if req.GetPage() != "" {
		if cursor, err = strconv.ParseUint(req.GetPage(), 36, 64); err != nil {
			return nil, errors.New("the page is not a next_page that this command gave")
		}
	}
	if req.To != nil {
		to = req.GetTo()
	}
	if keys, cursor, err = source.List(ctx, req.GetFrom(), to, cursor, min(pageRows, pageValues/len(source.Columns()))); cursor != rows.Missing {
		answer.NextPage = new(strconv.FormatUint(cursor, 36))
	}
	return keys, err
}
