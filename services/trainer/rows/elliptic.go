package rows

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/assay-btc/assay/internal/measure"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/elliptic"
)

// ellipticVersion numbers the meaning of the columns that OfElliptic gives.
const ellipticVersion = 1

// FilesKey changes whenever the files do.
func FilesKey(files *assayv1.Files) (string, error) {
	key, err := elliptic.Fingerprint(files.GetFolder())
	if err != nil || files.GetMatches() == "" {
		return key, err
	}
	matches, err := os.ReadFile(files.GetMatches())
	return fmt.Sprintf("%s-%x", key, xxh3.Hash(matches)), err
}

// OfElliptic loads the files' rows, and adds their degrees and communities. With
// matches it adds the chain features of a pinned graph, and may keep the classes
// of the mixer candidates alone.
func OfElliptic(ctx context.Context, files *assayv1.Files, pin *Pin, candidates bool) (Labelled, error) {
	s, err := elliptic.Load(ctx, files.GetFolder())
	if err != nil {
		return nil, err
	}
	more, err := structure(ctx, s)
	if err != nil {
		return nil, err
	}
	s.Columns = append(slices.Clip(s.Columns), "in_degree", "out_degree", "community_size")
	s.X = s.X.Beside(more)
	t := OfSet(s, ellipticVersion, "The classes are Elliptic's own.")
	if files.GetMatches() == "" {
		return t, nil
	}
	return withMatches(ctx, t, files.GetMatches(), pin, candidates)
}

// structure gives each row's degrees, and the size of its Louvain community.
// Those are found within each time step, so no other step changes them.
func structure(ctx context.Context, s *dataset.Set) (dataset.Matrix, error) {
	x := dataset.NewMatrix(len(s.Keys), 3)
	rows, edges, within := map[int32][]int{}, map[int32][]dataset.Edge{}, make([]int32, len(s.Keys))
	for row, step := range s.Steps {
		within[row], rows[step] = int32(len(rows[step])), append(rows[step], row)
	}
	for _, e := range s.Graph.Edges {
		if step := s.Steps[e.From]; step == s.Steps[e.To] {
			x.Row(int(e.To))[0]++
			x.Row(int(e.From))[1]++
			edges[step] = append(edges[step], dataset.Edge{From: within[e.From], To: within[e.To]})
		}
	}
	for step, members := range rows {
		communities, _, err := measure.Louvain(ctx, measure.FromEdges(len(members), edges[step]), 1)
		if err != nil {
			return x, err
		}
		sizes := make([]float32, len(members))
		for _, community := range communities {
			sizes[community]++
		}
		for i, row := range members {
			x.Row(row)[2] = sizes[communities[i]]
		}
	}
	return x, nil
}
