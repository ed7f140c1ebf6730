package unsupervised

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// reference is what bench/peers/unsupervised_reference.py wrote.
type reference struct {
	Width                                       int
	Points, Axes, Variances, Projected, Centres []float64
	Clusters                                    []int
	Linkages                                    map[string]struct {
		Distances []float64
		Cuts      map[int][]int
	}
}

func readReference(t *testing.T) (r reference, x Points) {
	data, err := os.ReadFile("testdata/reference.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &r))
	return r, Points{r.Width, r.Points}
}

func TestPCAAgreesWithScikitLearn(t *testing.T) {
	t.Parallel()
	want, x := readReference(t)
	p, err := FitPCA(x)
	require.NoError(t, err)
	require.InDeltaSlice(t, want.Variances, p.Variances, 1e-8)
	require.InDeltaSlice(t, want.Axes, p.Axes.Values, 1e-8)
	require.InDeltaSlice(t, want.Projected, p.Project(x, 2).Values, 1e-8)
}

func TestKMeansAgreesWithScikitLearn(t *testing.T) {
	t.Parallel()
	want, x := readReference(t)
	centres, clusters, err := KMeans(t.Context(), x, x.First(len(want.Centres)/x.Width))
	require.NoError(t, err)
	require.Equal(t, want.Clusters, clusters)
	require.InDeltaSlice(t, want.Centres, centres.Values, 1e-8)
}

func TestLinkagesAgreeWithSciPy(t *testing.T) {
	t.Parallel()
	r, x := readReference(t)
	for name, linkage := range map[string]Linkage{"single": Single, "complete": Complete, "ward": Ward} {
		tree, err := Chain(t.Context(), x, linkage)
		require.NoError(t, err)
		want := r.Linkages[name]
		require.Len(t, want.Distances, len(tree))
		for i, m := range tree {
			require.InDelta(t, want.Distances[i], m.Distance, 1e-8, name)
		}
		require.NotEmpty(t, want.Cuts)
		for k, clusters := range want.Cuts {
			require.Equal(t, clusters, tree.Cut(k), "%s, %d clusters", name, k)
		}
	}
}

// blobs puts row i near corner i%3, at some distance from the origin.
func blobs(rows int, apart float64) Points {
	random, x := rand.New(rand.NewPCG(1, 2)), NewPoints(rows, 3)
	for i := range x.Values {
		x.Values[i] = random.NormFloat64()
	}
	for i := range rows {
		x.Row(i)[i%3] += apart
	}
	return x
}

func everyMethod(t *testing.T, x Points, k int) (all [][]int) {
	_, hard, err := KMeans(t.Context(), x, Scattered(x, k, 1))
	require.NoError(t, err)
	_, fuzzy, err := FuzzyCMeans(t.Context(), x, Scattered(x, k, 1))
	require.NoError(t, err)
	tree, err := CURE(t.Context(), x)
	require.NoError(t, err)
	all = [][]int{hard, fuzzy, tree.Cut(k)}
	for _, linkage := range []Linkage{Single, Complete, Ward} {
		tree, err = Chain(t.Context(), x, linkage)
		require.NoError(t, err)
		all = append(all, tree.Cut(k))
	}
	return all
}

func TestEveryMethodFindsPlantedGroups(t *testing.T) {
	t.Parallel()
	for method, clusters := range everyMethod(t, blobs(300, 30), 3) {
		require.ElementsMatch(t, []int{0, 1, 2}, clusters[:3], method)
		require.Equal(t, slices.Repeat(clusters[:3], 100), clusters, method)
	}
}

func TestEveryMethodTakesFewOrEqualPoints(t *testing.T) {
	t.Parallel()
	for _, x := range []Points{NewPoints(1, 2), NewPoints(40, 2), blobs(3, 1)} {
		for _, clusters := range everyMethod(t, x, 5) {
			require.Len(t, clusters, x.Len())
			require.Less(t, slices.Max(clusters), 5)
		}
	}
}

func TestCUREKeepsLongClustersWhole(t *testing.T) {
	t.Parallel()
	x := blobs(400, 0)
	for i := range x.Len() {
		x.Row(i)[0], x.Row(i)[1] = x.Row(i)[0]+float64(i)/4, x.Row(i)[1]+float64(i%2*35)
	}
	all := everyMethod(t, x, 2)
	require.Equal(t, slices.Repeat([]int{0, 1}, 200), all[2])
}

func TestFuzzyCentresAreTheirWeightedMeans(t *testing.T) {
	t.Parallel()
	x := blobs(600, 3)
	centres, _, err := FuzzyCMeans(t.Context(), x, Scattered(x, 3, 1))
	require.NoError(t, err)
	const m = 1.5
	for c := range 3 {
		sum, all := make([]float64, 3), 0.0
		for i := range x.Len() {
			var ratios float64
			for other := range 3 {
				ratios += math.Pow(squared(x.Row(i), centres.Row(c))/squared(x.Row(i), centres.Row(other)), 1/(m-1))
			}
			addScaled(sum, math.Pow(ratios, -m), x.Row(i))
			all += math.Pow(ratios, -m)
		}
		require.InDeltaSlice(t, []float64{sum[0] / all, sum[1] / all, sum[2] / all}, centres.Row(c), settled)
	}
}

func TestKMeansEndsAtAFixedPointOnAnyThreads(t *testing.T) {
	x := blobs(3*span, 2)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want, clusters, err := KMeans(t.Context(), x, Scattered(x, 7, 1))
	require.NoError(t, err)
	for i, c := range clusters {
		nearest, _ := want.Nearest(x.Row(i))
		require.Equal(t, nearest, c)
	}
	means, _ := x.Means(clusters, 7)
	require.InDeltaSlice(t, means.Values, want.Values, 1e-9)
	runtime.GOMAXPROCS(5)
	got, _, err := KMeans(t.Context(), x, Scattered(x, 7, 1))
	require.NoError(t, err)
	require.Equal(t, want, got)
}
