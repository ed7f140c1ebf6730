package trainer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/graphs"
	"github.com/assay-btc/assay/services/trainer/rows"
	"github.com/assay-btc/assay/services/trainer/study"
	"github.com/assay-btc/assay/services/trainer/study/measures"
	"github.com/assay-btc/assay/services/trainer/study/network"
	"github.com/assay-btc/assay/services/trainer/study/nonces"
	"github.com/assay-btc/assay/services/trainer/study/outliers"
	"github.com/assay-btc/assay/services/trainer/study/tables"
)

var studies = map[string]study.Kind{"features": tables.Kind, "measures": measures.Kind, "network": network.Kind, "nonces": nonces.Kind, "outliers": outliers.Kind}

// PlanStudy checks a request, and gives its settings and what runs it.
func PlanStudy(req *assayv1.StudyRequest) (settings any, run func(context.Context, *study.Work) error, err error) {
	kind := studies[req.GetKind()]
	if kind == nil {
		return nil, nil, fmt.Errorf("the kind of study must be one of %s", strings.Join(slices.Sorted(maps.Keys(studies)), ", "))
	}
	if err := req.Validate(); err != nil {
		return nil, nil, err
	}
	if req.GetFile() != "" && req.GetKind() != "nonces" {
		return nil, nil, errors.New("only a study of nonces takes a file")
	}
	if len(req.GetStarts()) > 0 && req.GetKind() != "measures" && req.GetKind() != "network" {
		return nil, nil, errors.New("only a study of measures or of the network takes starts")
	}
	return kind(req.GetSettings())
}

// Study implements the RPC.
func (s *Server) Study(ctx context.Context, task *assayv1.StudyTask) (*assayv1.StudyName, error) {
	return graphs.InTurn(ctx, func(ctx context.Context) (*assayv1.StudyName, error) {
		return &assayv1.StudyName{Id: task.GetJob()}, Final(s.study(ctx, task))
	})
}

func (s *Server) study(ctx context.Context, task *assayv1.StudyTask) error {
	used, run, err := PlanStudy(task.GetRequest())
	if err != nil {
		return err
	}
	result := &assayv1.Study{Id: task.GetJob(), Run: build.NewID(), Request: task.GetRequest()}
	if result.Settings, err = settings.Struct(used); err != nil {
		return err
	}
	saved, err := OpenCheckpoints(ctx, s.Catalog, task.GetJob())
	if err != nil {
		return err
	}
	store, err := study.Open(ctx, s.Catalog)
	if err != nil {
		return err
	}
	w := s.work(ctx, result, saved)
	w.File = func(name string, data []byte) error { return store.AddFile(ctx, result, name, data) }
	if err := run(ctx, w); err != nil {
		return err
	}
	w.Progress(1, 1, "studies")
	result.Created = time.Now().Unix()
	if err := store.Put(ctx, result); err != nil {
		return err
	}
	return saved.Drop(ctx)
}

func (s *Server) work(ctx context.Context, result *assayv1.Study, saved *Checkpoints) *study.Work {
	w := &study.Work{Study: result, Progress: s.Catalog.Meter(ctx, result.GetId(), "study")}
	w.Graph = sync.OnceValues(func() (*rows.Pin, error) {
		pin, err := s.Pin(ctx, saved)
		if err != nil {
			return nil, err
		}
		if result.Height, result.Digest = &pin.Height, &pin.Digest; pin.View().Source.Disposable {
			result.Notes = append(result.Notes, "The chain is simulated.")
		}
		return pin, nil
	})
	w.Labels = sync.OnceValues(func() (*labels.Set, error) {
		pin, err := w.Graph()
		if err != nil {
			return nil, err
		}
		set, err := s.labels(ctx, pin)
		if err == nil {
			result.LabelsVersion = new(set.Version())
		}
		return set, err
	})
	within := func() *Checkpoints { return saved.Within(result.GetDigest() + result.GetLabelsVersion()) }
	w.Recall = func(name string) ([]byte, error) { return within().Get(ctx, name) }
	w.Remember = func(name string, value []byte) error { return within().Put(ctx, name, value) }
	return w
}
