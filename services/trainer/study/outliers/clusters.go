package outliers

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/assay-btc/assay/services/trainer/unsupervised"
)

var (
	methods  = []string{"kmeans", "fuzzy", "cure", "single", "complete", "ward"}
	linkages = map[string]unsupervised.Linkage{"single": unsupervised.Single, "complete": unsupervised.Complete, "ward": unsupervised.Ward}
)

// A cluster has a centre if it has this share and this number of the rows.
// Otherwise an outlier could be a cluster of its own, and lie at no distance at all.
const leastShare, leastRows = 0.01, 10

// space is a standardised sample, and the same in its first principal components.
type space struct {
	rows, projected unsupervised.Points
	pca             *unsupervised.PCA
	seed            uint64
	trees           map[string]func() (unsupervised.Tree, error)
}

func newSpace(ctx context.Context, rows unsupervised.Points, s Settings, seed uint64) (*space, error) {
	pca, err := unsupervised.FitPCA(rows)
	if err != nil {
		return nil, err
	}
	projected := pca.Project(rows, pca.Enough(s.Variance))
	few := projected.First(s.TreeSample)
	trees := map[string]func() (unsupervised.Tree, error){
		"cure": sync.OnceValues(func() (unsupervised.Tree, error) { return unsupervised.CURE(ctx, few) }),
	}
	for name, linkage := range linkages {
		trees[name] = sync.OnceValues(func() (unsupervised.Tree, error) { return unsupervised.Chain(ctx, few, linkage) })
	}
	return &space{rows, projected, pca, seed, trees}, nil
}

func (s *space) cluster(ctx context.Context, method string, k int) ([]int, error) {
	if grow := s.trees[method]; grow != nil {
		tree, err := grow()
		return tree.Cut(k), err
	}
	centres, clusters, err := unsupervised.KMeans(ctx, s.projected, unsupervised.Scattered(s.projected, k, s.seed))
	if method == "fuzzy" && err == nil {
		_, clusters, err = unsupervised.FuzzyCMeans(ctx, s.projected, centres)
	}
	return clusters, err
}

// centres are in all the columns, since an outlier often departs from the rest
// in just the directions that PCA drops.
func (s *space) centres(ctx context.Context, method string, k int) (unsupervised.Points, error) {
	centres := unsupervised.Points{Width: s.rows.Width}
	clusters, err := s.cluster(ctx, method, k)
	if err != nil {
		return centres, err
	}
	means, sizes := s.rows.Means(clusters, k)
	least := min(max(leastRows, int(leastShare*float64(len(clusters)))), slices.Max(sizes))
	for c, size := range sizes {
		if size >= least {
			centres.Values = append(centres.Values, means.Row(c)...)
		}
	}
	return centres, nil
}

// distances is from each row to its nearest centre.
func distances(rows, centres unsupervised.Points) []float64 {
	all := make([]float64, rows.Len())
	for i := range all {
		_, squared := centres.Nearest(rows.Row(i))
		all[i] = math.Sqrt(squared)
	}
	return all
}
