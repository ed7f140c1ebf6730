package nets

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/nn"
)

var errNoRows = errors.New("there are no labelled rows to learn from")

// Train fits a network to rows without missing values. An autoencoder ignores their classes.
func Train(ctx context.Context, kind string, p learn.Problem, s Settings, run learn.Run) (*Model, error) {
	all, err := prepare(kind, p)
	if err != nil {
		return nil, err
	}
	return fit(ctx, kind, 1, func(int, int) (*problem, error) { return all, nil }, s, run)
}

// TrainBatches is Train on rows that come a batch at a time. Both numbers count
// from 0, and the same two must give the same batch. A batch is not read after
// the next is asked for, and one with no labelled row is skipped.
func TrainBatches(ctx context.Context, kind string, batches int, batch func(epoch, i int) (learn.Problem, error), s Settings, run learn.Run) (*Model, error) {
	return fit(ctx, kind, batches, func(epoch, i int) (*problem, error) {
		p, err := batch(epoch, i)
		if err != nil {
			return nil, err
		}
		return prepare(kind, p)
	}, s, run)
}

// training is a run in progress. It has no model until its first rows or its checkpoint give the shape.
type training struct {
	kind   string
	s      Settings
	run    learn.Run
	epochs int // that are finished
	model  *Model
	adam   *nn.Adam
	tape   *nn.Tape
}

func fit(ctx context.Context, kind string, batches int, batch func(epoch, i int) (*problem, error), s Settings, run learn.Run) (*Model, error) {
	if _, err := find(kind); err != nil {
		return nil, err
	}
	if err := s.Suit(kind); err != nil {
		return nil, err
	}
	t := &training{kind: kind, s: s, run: run}
	if run.Resume != nil {
		if err := t.resume(run.Resume); err != nil {
			return nil, fmt.Errorf("the checkpoint: %w", err)
		}
	}
	for t.epochs < s.Epochs {
		for i := range batches {
			p, err := batch(t.epochs, i)
			if err == nil && p.taught {
				err = t.learn(ctx, p)
			}
			if err != nil {
				return nil, err
			}
		}
		if t.model == nil {
			return nil, errNoRows
		}
		t.epochs++
		if err := run.Report(t.epochs, s.Epochs, t.checkpoint); err != nil {
			return nil, err
		}
	}
	return Load(kind, t.model.weights)
}

func (t *training) adopt(m *Model) {
	t.model, t.tape = m, nn.NewTape(m.weights, nn.Training, t.run.Workers())
	t.adam = nn.NewAdam(m.weights, t.s.LearningRate, t.s.WeightDecay)
}

// shape starts the model, or checks that it fits the rows.
func (t *training) shape(p *problem) error {
	l, err := architectures[t.kind].layout(slices.Concat([]int{p.X.Cols}, t.s.Hidden, []int{p.outputs}))
	if err != nil {
		return err
	}
	if t.model == nil {
		t.adopt(&Model{t.kind, l.draw(t.run.Seed)})
	}
	for _, want := range l {
		if !slices.Equal(t.model.weights[want.name].Shape, want.shape) {
			return errors.New("the number of features or classes has changed since training began")
		}
	}
	return nil
}

// learn passes once over some rows.
func (t *training) learn(ctx context.Context, p *problem) error {
	if err := t.shape(p); err != nil {
		return err
	}
	if p.edges != nil || t.s.Batch == 0 || t.s.Batch >= p.X.Rows {
		return t.step(ctx, p, p.X, p.Y)
	}
	order := dataset.Shuffle(rand.New(rand.NewPCG(^t.run.Seed, uint64(t.adam.Steps))), dataset.Every(p.X.Rows))
	x := dataset.NewMatrix(t.s.Batch, p.X.Cols)
	for rows := range slices.Chunk(order, t.s.Batch) {
		for i, row := range rows {
			copy(x.Row(i), p.X.Row(int(row)))
		}
		if err := t.step(ctx, p, x.Slice(0, len(rows)), dataset.Pick(p.Y, rows)); err != nil {
			return err
		}
	}
	return nil
}

func (t *training) step(ctx context.Context, p *problem, x dataset.Matrix, y []int32) error {
	t.tape.Begin(t.run.Seed, uint64(t.adam.Steps))
	if loss := t.backward(p, x, y); !dataset.Finite(loss) {
		return fmt.Errorf("training diverged in epoch %d: lower learning_rate", t.epochs+1)
	}
	t.adam.Step(t.tape)
	return ctx.Err()
}

// backward finds the loss on some of a problem's rows, and leaves its gradients on the tape.
func (t *training) backward(p *problem, x dataset.Matrix, y []int32) float32 {
	defer t.tape.Backward()
	output, _ := architectures[t.kind].forward(pass{t.tape, p.edges, float32(t.s.Dropout)}, t.tape.Input(x))
	if t.kind == Autoencoder {
		return t.tape.SquaredError(output, x)
	}
	return t.tape.CrossEntropy(output, y, p.ClassWeights)
}
