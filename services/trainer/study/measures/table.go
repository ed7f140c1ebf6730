package measures

import (
	"context"
	"fmt"
	"runtime"

	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/internal/tabular"
	"github.com/assay-btc/assay/services/trainer/study"
)

const (
	rowsPerFile = 1 << 18
	filesAtOnce = 8
)

// writeTable stores a row for each real node, in files that threads encode side by side.
func (m *measured) writeTable(ctx context.Context, w *study.Work, names *namer) error {
	files := max((len(m.Keys)+rowsPerFile-1)/rowsPerFile, 1)
	encoded := make([][]byte, min(runtime.GOMAXPROCS(0), filesAtOnce))
	for done := 0; done < files; done += len(encoded) {
		w.Progress(done, files, "files")
		encoded = encoded[:min(len(encoded), files-done)]
		err := parallel.Each(ctx, len(encoded), func(ctx context.Context, i int) error {
			first := (done + i) * rowsPerFile
			ids, err := names.spell(ctx, m.Keys[first:min(first+rowsPerFile, len(m.Keys))])
			if err == nil {
				encoded[i], err = m.table(first, ids).AppendParquet(encoded[i][:0])
			}
			return err
		})
		for i := 0; i < len(encoded) && err == nil; i++ {
			err = w.File(fmt.Sprintf("nodes-%05d.parquet", done+i), encoded[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *measured) table(first int, ids *words) *tabular.Table {
	whole := func(name string, of func(int32) int32) tabular.Column {
		return tabular.Int(name, func(row int) int32 { return of(int32(first + row)) })
	}
	share := func(name string, of []float32) tabular.Column {
		return tabular.Float(name, func(row int) (float64, bool) { return float64(of[first+row]), true })
	}
	steps := func(name string, of []int32) tabular.Column {
		return tabular.MaybeInt(name, func(row int) (int64, bool) {
			if of == nil {
				return 0, false
			}
			return int64(of[first+row]), of[first+row] >= 0
		})
	}
	return &tabular.Table{Name: "nodes", Rows: len(ids.ends) - 1, Columns: []tabular.Column{
		tabular.Word("id", ids.at), tabular.Int("height", func(row int) int64 { return m.Keys[first+row].Height() }),
		whole("in_degree", m.inDegree), whole("out_degree", m.outDegree),
		share("pagerank", m.rank), share("pagerank_change", m.change),
		whole("component", at(m.component)), whole("core", at(m.core)),
		tabular.Int("triangles", func(row int) int64 { return m.triangles[first+row] }),
		whole("colour", at(m.colour)), whole("community", at(m.community)),
		steps("distance", m.distance), steps("downstream", m.downstream),
	}}
}
