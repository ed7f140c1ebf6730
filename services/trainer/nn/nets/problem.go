package nets

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/nn"
)

// problem is one that has been checked.
type problem struct {
	learn.Problem
	outputs int
	edges   *nn.Adjacency
	// taught says whether any row counts in the loss.
	taught bool
}

func prepare(kind string, given learn.Problem) (*problem, error) {
	p := &problem{Problem: given, outputs: given.Classes}
	switch {
	case p.X.Cols < 1 || len(p.X.Data) != p.X.Rows*p.X.Cols:
		return nil, errors.New("there are no features to learn from")
	case !dataset.Finite(p.X.Data...):
		return nil, errors.New("a network cannot learn from missing or infinite values")
	case kind == Autoencoder:
		p.outputs, p.taught, p.Y = p.X.Cols, p.X.Rows > 0, nil
		return p, nil
	case p.Classes < 2:
		return nil, errors.New("a network needs at least two classes")
	case len(p.Y) != p.X.Rows:
		return nil, fmt.Errorf("there are %d labels for %d rows", len(p.Y), p.X.Rows)
	case p.ClassWeights != nil && (len(p.ClassWeights) != p.Classes || !dataset.Finite(p.ClassWeights...) || slices.Min(p.ClassWeights) < 0):
		return nil, errors.New("each class needs one weight, of 0 or more")
	}
	for row, class := range p.Y {
		if class < dataset.Unlabelled || int(class) >= p.Classes {
			return nil, fmt.Errorf("row %d has class %d, but there are %d classes", row, class, p.Classes)
		}
		p.taught = p.taught || class != dataset.Unlabelled && (p.ClassWeights == nil || p.ClassWeights[class] > 0)
	}
	if !architectures[kind].graph {
		return p, nil
	}
	if err := checkGraph(p.Graph, p.X.Rows); err != nil {
		return nil, err
	}
	p.edges = nn.NewAdjacency(p.X.Rows, p.Graph)
	return p, nil
}

func checkGraph(g dataset.Graph, nodes int) error {
	if nodes+2*len(g.Edges) > math.MaxInt32 {
		return errors.New("the graph is too large for one batch")
	}
	if len(g.Outside) > 0 && slices.Min(g.Outside) < 0 || g.Outside != nil && len(g.Outside) != nodes {
		return errors.New("each row needs one count of the edges left out, of 0 or more")
	}
	for _, e := range g.Edges {
		if min(e.From, e.To) < 0 || int(max(e.From, e.To)) >= nodes {
			return fmt.Errorf("an edge joins rows %d and %d, but there are %d rows", e.From, e.To, nodes)
		}
	}
	return nil
}
