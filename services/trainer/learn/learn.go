// Package learn is what every learner is given, and what it gives back.
//
// A learner's package has Settings, with JSON names, defaults and a Validate
// method; a Train function; and a Load function that undoes Tensors.
package learn

import (
	"runtime"

	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// Problem is what to fit. Only a graph network is given unlabelled rows, and
// only trees are given missing values.
type Problem struct {
	X       dataset.Matrix
	Y       []int32
	Classes int
	// ClassWeights, if not nil, weigh each class's rows in the loss.
	ClassWeights []float32
	Graph        dataset.Graph
}

// Run says how to fit it. The model depends on the seed, but not on the number
// of threads, nor on whether the run was resumed.
type Run struct {
	Seed uint64
	// Threads is GOMAXPROCS if 0.
	Threads int
	// Resume, if not nil, is a state that an earlier run of the same problem gave.
	Resume []byte
	// Step, if not nil, is told of each finished epoch or tree. It may call
	// state for a checkpoint, and its error ends the run.
	Step func(done, total int, state func() []byte) error
}

// Workers is the number of threads to use.
func (r Run) Workers() int {
	if r.Threads > 0 {
		return r.Threads
	}
	return runtime.GOMAXPROCS(0)
}

// Spread is parallel.Spread on the run's threads.
func (r Run) Spread(n, span int, do func(worker, from, to int)) {
	parallel.Spread(r.Workers(), n, span, do)
}

// Report calls Step, if there is one.
func (r Run) Report(done, total int, state func() []byte) error {
	if r.Step == nil {
		return nil
	}
	return r.Step(done, total, state)
}

// Classifier is a fitted model. It is safe for concurrent use.
type Classifier interface {
	// Predict gives each row's probability of each class. Only a graph network reads g.
	Predict(x dataset.Matrix, g dataset.Graph) dataset.Matrix
	// Tensors is all of the model, its shape included.
	Tensors() weights.Tensors
}
