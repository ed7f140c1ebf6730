package elliptic

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// Load reads the three files in a folder, or in the one folder inside it that
// has them. The features file may have any subset of the rows: the classes and
// edges of the others are ignored.
func Load(ctx context.Context, dir string) (*dataset.Set, error) {
	set, _, err := load(ctx, dir)
	return set, err
}

func load(ctx context.Context, dir string) (*dataset.Set, []*piece, error) {
	dir, err := Folder(dir)
	if err != nil {
		return nil, nil, err
	}
	var paths [3]string
	for i, name := range []string{FeaturesFile, ClassesFile, EdgesFile} {
		if paths[i], err = find(dir, name); err != nil {
			return nil, nil, err
		}
	}
	pieces, err := readFeatures(ctx, paths[0])
	if err != nil {
		return nil, nil, err
	}
	set, rowOf, err := join(pieces)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", paths[0], err)
	}
	group, _ := parallel.NewGroup(ctx, 2)
	group.Go(func() error { return readClasses(paths[1], rowOf, set.Y) })
	group.Go(func() (err error) {
		set.Graph.Edges, err = readEdges(paths[2], rowOf)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	return set, pieces, nil
}

// join makes one set of the pieces, and takes their columns from them.
func join(pieces []*piece) (*dataset.Set, map[uint64]int32, error) {
	n := 0
	for _, p := range pieces {
		n += len(p.rows)
	}
	if n == 0 {
		return nil, nil, errors.New("it has no rows")
	}
	set := &dataset.Set{
		Columns: columnNames(), X: dataset.NewMatrix(n, Width), Classes: dataset.IllicitClasses,
		Y: slices.Repeat([]int32{dataset.Unlabelled}, n),
	}
	rowOf := make(map[uint64]int32, n)
	for _, p := range pieces {
		copy(set.X.Data[len(set.Keys)*Width:], p.x)
		p.x = nil
		for _, row := range p.rows {
			if _, again := rowOf[row.id]; again {
				return nil, nil, fmt.Errorf("line %d: an earlier row has the id %d too", row.line, row.id)
			}
			rowOf[row.id] = int32(len(set.Keys))
			set.Keys, set.Steps = append(set.Keys, row.id), append(set.Steps, row.step)
		}
	}
	return set, rowOf, nil
}

var classNamed = map[string]int32{
	"1": dataset.Illicit, "1.0": dataset.Illicit, "illicit": dataset.Illicit,
	"2": dataset.Licit, "2.0": dataset.Licit, "licit": dataset.Licit,
	"unknown": dataset.Unlabelled, "": dataset.Unlabelled,
}

func readClasses(path string, rowOf map[uint64]int32, y []int32) error {
	pairs, err := readPairs(path, idHeaders, []string{"class"})
	if err != nil {
		return err
	}
	given := make([]bool, len(y))
	for _, p := range pairs {
		class, known := classNamed[strings.ToLower(plain(p.value))]
		if !known {
			return fmt.Errorf("%s: line %d: the class %.40q is not 1, 2 or unknown", path, p.line, p.value)
		}
		if row, present := rowOf[p.id]; present {
			if given[row] && y[row] != class {
				return fmt.Errorf("%s: line %d: an earlier row gives %d another class", path, p.line, p.id)
			}
			y[row], given[row] = class, true
		}
	}
	return nil
}

func readEdges(path string, rowOf map[uint64]int32) (edges []dataset.Edge, err error) {
	pairs, err := readPairs(path, []string{"txId1"}, []string{"txId2"})
	if err != nil {
		return nil, err
	}
	seen := map[dataset.Edge]bool{}
	for _, p := range pairs {
		id, err := parseID(p.value)
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", path, p.line, err)
		}
		from, hasFrom := rowOf[p.id]
		to, hasTo := rowOf[id]
		if edge := (dataset.Edge{From: from, To: to}); hasFrom && hasTo && from != to && !seen[edge] {
			seen[edge], edges = true, append(edges, edge)
		}
	}
	return edges, nil
}
