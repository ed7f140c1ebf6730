// Package tables is the study that writes the features of addresses or of transactions as Parquet.
package tables

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/tabular"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/addresses"
	"github.com/assay-btc/assay/services/trainer/rows"
	"github.com/assay-btc/assay/services/trainer/study"
	"github.com/assay-btc/assay/services/trainer/tasks"
)

const (
	partRows = 100_000
	// maxRows keeps a study's files within a few gigabytes.
	maxRows = 10_000_000
)

// Settings is the study's.
type Settings struct {
	Of string `json:"of"`
	// Groups are separated by commas.
	Groups string `json:"groups"`
}

// Validate checks them.
func (s Settings) Validate() error {
	_, _, err := s.request()
	return err
}

// request is that of a model which would read the rows, and id names their first column.
func (s Settings) request() (req *assayv1.TrainRequest, id string, err error) {
	req = &assayv1.TrainRequest{Kind: "gbt", Features: strings.FieldsFunc(s.Groups, func(r rune) bool { return r == ',' || r == ' ' })}
	switch s.Of {
	case "addresses":
		if req.Task, id = "category", "address"; len(req.GetFeatures()) == 0 {
			req.Features = []string{addresses.Activity, addresses.Habits, addresses.Entity}
		}
	case "transactions":
		req.Task, id = tasks.Default, "txid"
	default:
		return nil, "", errors.New("the features are of addresses or of transactions")
	}
	return req, id, tasks.Check(req)
}

// Kind runs the study.
var Kind = study.KindOf(func() Settings { return Settings{Of: "addresses"} }, run)

func run(ctx context.Context, w *study.Work, s Settings) error {
	req, id, err := s.request()
	if err != nil {
		return err
	}
	pin, err := w.Graph()
	if err != nil {
		return err
	}
	from, to, err := w.Heights(pin)
	if err != nil {
		return err
	}
	task, _ := tasks.Of(req) // it has been checked
	source, err := task.Rows(ctx, pin, req)
	if err != nil {
		return err
	}
	parts, total, err := list(ctx, source, from, to)
	if err != nil {
		return err
	}
	for n, keys := range parts {
		w.Progress(n, len(parts), "files")
		file, err := parquet(ctx, source, id, keys)
		if err == nil {
			err = w.File(fmt.Sprintf("%s-%05d.parquet", s.Of, n), file)
		}
		if err != nil {
			return err
		}
	}
	w.Study.Result = &assayv1.Study_Features{Features: &assayv1.FeatureStudy{Of: s.Of, Rows: int64(total), Columns: source.Columns(), FeaturesVersion: int32(source.Version())}}
	return nil
}

// list gives the keys of each file, so that too many are refused before any is read.
func list(ctx context.Context, source rows.Source, from, to int64) (parts [][]uint64, total int, err error) {
	for cursor := uint64(0); cursor != rows.Missing; {
		var keys []uint64
		if keys, cursor, err = source.List(ctx, from, to, cursor, partRows); err != nil {
			return nil, 0, err
		}
		if parts, total = append(parts, keys), total+len(keys); total > maxRows {
			return nil, 0, fmt.Errorf("a study takes at most %d rows; choose fewer blocks with --from and --to", maxRows)
		}
	}
	return parts, total, nil
}

func parquet(ctx context.Context, source rows.Source, id string, keys []uint64) ([]byte, error) {
	names, err := source.Names(ctx, keys)
	if err != nil {
		return nil, err
	}
	s, err := source.Around(ctx, keys, rows.Reach{})
	if err != nil {
		return nil, err
	}
	t := tabular.Table{Rows: len(keys), Columns: []tabular.Column{
		tabular.Word(id, func(row int) []byte { return []byte(names[row]) }),
		tabular.Int("height", func(row int) int64 { return schema.Pos(keys[row]).Height() }),
	}}
	for c, name := range source.Columns() {
		t.Columns = append(t.Columns, tabular.Float(name, func(row int) (float64, bool) {
			value := float64(s.X.Row(row)[c])
			return value, !math.IsNaN(value)
		}))
	}
	return t.AppendParquet(nil)
}
