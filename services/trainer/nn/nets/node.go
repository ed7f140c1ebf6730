package nets

import (
	"fmt"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// CheckNode says why the model cannot be asked for one node's probability of a class, if it cannot.
func (m *Model) CheckNode(x dataset.Matrix, g dataset.Graph, row, class int) error {
	a := architectures[m.kind]
	if !a.graph {
		return fmt.Errorf("a model of kind %s reads no edges", m.kind)
	}
	switch widths := a.widths(m.weights); {
	case x.Cols != widths[0] || len(x.Data) != x.Rows*x.Cols:
		return fmt.Errorf("the model needs rows of %d features", widths[0])
	case row < 0 || row >= x.Rows:
		return fmt.Errorf("there is no row %d among %d", row, x.Rows)
	case class < 0 || class >= widths[Depth]:
		return fmt.Errorf("there is no class %d among the model's %d", class, widths[Depth])
	}
	return checkGraph(g, x.Rows)
}
