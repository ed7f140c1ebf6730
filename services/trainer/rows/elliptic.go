package rows

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/measure"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/elliptic"
	"github.com/assay-btc/assay/services/trainer/features"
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
func OfElliptic(ctx context.Context, files *assayv1.Files, pin *Pin, candidates bool) (*Table, error) {
	s, err := elliptic.Load(ctx, files.GetFolder())
	if err != nil {
		return nil, err
	}
	more, err := structure(ctx, s)
	if err != nil {
		return nil, err
	}
	s.Columns = append(slices.Clip(s.Columns), "in_degree", "out_degree", "community_size")
	notes := []string{"The classes are Elliptic's own."}
	if files.GetMatches() != "" {
		chain, note, err := matched(ctx, s, files.GetMatches(), pin, candidates)
		if err != nil {
			return nil, err
		}
		more, s.Columns, notes = more.Beside(chain), append(s.Columns, features.ChainColumns()...), append(notes, note)
	}
	s.X = s.X.Beside(more)
	return OfSet(s, ellipticVersion, notes...), nil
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

func matched(ctx context.Context, s *dataset.Set, file string, pin *Pin, candidates bool) (x dataset.Matrix, note string, err error) {
	txids, err := elliptic.Matches(file)
	if err != nil {
		return x, "", err
	}
	hashes := graph.Column(s.Keys, func(id *uint64) schema.Hash { return schema.HashOf(new(txids[*id])) })
	var txs []schema.Pos
	err = pin.Read(ctx, func(v *graph.View) (err error) {
		if txs, err = v.FindTxs(ctx, hashes); err == nil {
			x, err = features.ChainRows(ctx, v, txs)
		}
		return err
	})
	found := slices.DeleteFunc(slices.Clone(txs), func(p schema.Pos) bool { return p == graph.None })
	if err == nil && len(found) == 0 {
		err = errors.New("the graph has none of the matched transactions; scan the blocks that they were matched in")
	}
	if err == nil && candidates {
		var is []bool
		is, err = areCandidates(ctx, pin, found)
		for row := 0; row < len(txs) && err == nil; row++ {
			if txs[row] == graph.None || !is[0] {
				s.Y[row] = dataset.Unlabelled
			}
			if txs[row] != graph.None {
				is = is[1:]
			}
		}
	}
	return x, fmt.Sprintf("The chain features are known for %d of %d rows.", len(found), len(txs)), err
}
