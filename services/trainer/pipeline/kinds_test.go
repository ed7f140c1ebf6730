package pipeline

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
)

// A server turns a panic on a call's own goroutine into the failure of that job.
// One that stayed on another goroutine would end this test's process.
func TestALearnersPanicReachesItsCaller(t *testing.T) {
	t.Parallel()
	p := learn.Problem{X: dataset.NewMatrix(2000, 16), Y: make([]int32, 2000), Classes: 2}
	p.Y[0], p.X.Data = 1, p.X.Data[:16:16] // every thread reads past the end
	for _, name := range []string{"gbt", "forest", "logistic"} {
		k := kinds[name]
		require.Panics(t, func() { _, _ = k.train(t.Context(), name, p, k.defaults(name), learn.Run{Threads: 4}) }, name)
	}
}
