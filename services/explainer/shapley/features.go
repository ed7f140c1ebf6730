package shapley

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
)

// batchRows is about how many rows a model gets at once.
const batchRows = 512

// Features shares a row's probability of a class among its columns. A coalition
// is worth the mean prediction over the background rows, each with the row's own
// values in the coalition's columns. A column in which they all agree with the
// row gets 0 and takes no samples. predict is called from several threads, and
// must neither keep nor change its rows.
func Features(ctx context.Context, predict func(rows dataset.Matrix) dataset.Matrix, class int, row []float32, background dataset.Matrix, samples int, seed uint64) (Result, error) {
	if background.Rows == 0 {
		return Result{}, errors.New("there are no background rows to compare the row with")
	}
	if background.Cols != len(row) {
		return Result{}, fmt.Errorf("the row has %d columns and the background has %d", len(row), background.Cols)
	}
	game := &features{predict: predict, class: class, row: row, background: background}
	for column, v := range row {
		for i := range background.Rows {
			if other := background.Row(i)[column]; other != v && (v == v || other == other) {
				game.columns = append(game.columns, column)
				break
			}
		}
	}
	r, err := Estimate(ctx, game, samples, seed)
	if err != nil {
		return r, err
	}
	values, errs := make([]float64, len(row)), make([]float64, len(row))
	for player, column := range game.columns {
		values[column], errs[column] = r.Values[player], r.Errors[player]
	}
	r.Values, r.Errors = values, errs
	return r, nil
}

type features struct {
	predict    func(dataset.Matrix) dataset.Matrix
	class      int
	row        []float32
	background dataset.Matrix
	columns    []int // by player
}

func (f *features) Players() int { return len(f.columns) }

func (f *features) Values(ctx context.Context, coalitions []Coalition, out []float64) error {
	run, each := learn.Run{Threads: learn.Run{}.Workers()}, f.background.Rows
	batch, buffers := max(batchRows/each, 1), make([]dataset.Matrix, run.Threads)
	var noClass atomic.Bool
	run.Spread(len(coalitions), batch, func(worker, from, to int) {
		if ctx.Err() != nil || noClass.Load() {
			return
		}
		if buffers[worker].Rows == 0 {
			buffers[worker] = dataset.NewMatrix(batch*each, len(f.row))
		}
		rows := buffers[worker].Slice(0, (to-from)*each)
		for i, c := range coalitions[from:to] {
			f.mix(c, rows.Slice(i*each, (i+1)*each))
		}
		p := f.predict(rows)
		if f.class < 0 || f.class >= p.Cols {
			noClass.Store(true)
			return
		}
		for i := range to - from {
			sum := 0.0
			for j := range each {
				sum += float64(p.Row(i*each + j)[f.class])
			}
			out[from+i] = sum / float64(each)
		}
	})
	if noClass.Load() {
		return fmt.Errorf("the model has no class %d", f.class)
	}
	return ctx.Err()
}

func (f *features) mix(c Coalition, rows dataset.Matrix) {
	copy(rows.Data, f.background.Data)
	for player := range c.Members() {
		column := f.columns[player]
		for at, v := column, f.row[column]; at < len(rows.Data); at += rows.Cols {
			rows.Data[at] = v
		}
	}
}
