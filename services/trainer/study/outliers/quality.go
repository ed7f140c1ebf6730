package outliers

import (
	"context"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/assay-btc/assay/internal/parallel"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/evaluate"
	"github.com/assay-btc/assay/services/trainer/unsupervised"
)

var ladder = []int{1, 2, 4, 6, 8, 12, 16}

// maxAtOnce bounds the trees that grow at a time, for their memory.
const maxAtOnce = 4

// compare tries every method at each k. The space must have no column made from
// labels, or the AUC would only measure how well the labels give themselves away.
func compare(ctx context.Context, plain *space, sampled []payment, illicit unsupervised.Points, chosen int) ([]*assayv1.ClusterQuality, error) {
	ks := slices.Compact(slices.Sorted(slices.Values(append([]int{chosen}, ladder...))))
	all := make([]*assayv1.ClusterQuality, len(methods)*len(ks))
	group, ctx := parallel.NewGroup(ctx, min(runtime.GOMAXPROCS(0), maxAtOnce))
	for i, k := range ks {
		for m, method := range methods {
			group.Go(func() error {
				centres, err := plain.centres(ctx, method, k)
				if err != nil {
					return err
				}
				away := distances(plain.rows, centres)
				all[m*len(ks)+i] = &assayv1.ClusterQuality{
					Method: method, K: int32(k), Centres: int32(centres.Len()), MeanDistance: stat.Mean(away, nil),
					RocAuc: area(distances(illicit, centres), away, sampled),
				}
				return nil
			})
		}
	}
	return all, group.Wait()
}

// area is nil unless there are both illicit payments and others.
func area(illicit, away []float64, sampled []payment) *float64 {
	if len(illicit) == 0 {
		return nil
	}
	var classes []int32
	scores := dataset.Matrix{Cols: 2}
	add := func(class int32, distance float64) {
		classes, scores.Data, scores.Rows = append(classes, class), append(scores.Data, 0, float32(distance)), scores.Rows+1
	}
	for _, distance := range illicit {
		add(dataset.Illicit, distance)
	}
	for i, distance := range away {
		if !sampled[i].illicit {
			add(dataset.Licit, distance)
		}
	}
	return evaluate.Score(classes, scores, dataset.IllicitClasses, nil).GetClasses()[dataset.Illicit].RocAuc
}
