package workflows

import (
	"context"
	"maps"
	"slices"

	"github.com/assay-btc/assay/internal/build"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (w *stageWatch) report(ctx context.Context) error {
	return w.Catalog.ChangeStage(ctx, w.job, w.build.Label(w.stage), func(s *assayv1.Stage) {
		s.Tasks, s.TasksDone, s.TasksKept = int32(len(w.inputs)), int32(len(w.results)), int32(w.kept)
		s.Done, s.Total, s.Unit = int64(s.TasksDone), int64(s.Tasks), "tasks"
		if w.stage == build.Parse {
			s.Done, s.Total, s.Unit = 0, w.build.Bytes(), "bytes"
			for r := range w.results {
				s.Done += w.build.Ranges[r].Bytes
			}
		}
		s.Failures = nil
		for _, task := range slices.Sorted(maps.Keys(w.failures))[:min(len(w.failures), maxFailures)] {
			s.Failures = append(s.Failures, &assayv1.TaskFailure{Task: int32(task), Error: w.failures[task].Error, Tries: int32(w.failures[task].Tries)})
		}
	})
}
