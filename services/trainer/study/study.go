// Package study is what every study is given and how it is stored. Its
// sub-packages are the studies.
package study

import (
	"context"
	"fmt"
	"strings"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// Work is one run of a study.
type Work struct {
	// Study has the request. The run sets its result, and may add notes.
	Study *assayv1.Study
	// Graph pins the graph, and Labels reads those in force for it. Each notes in Study what it gave.
	Graph  func() (*rows.Pin, error)
	Labels func() (*labels.Set, error)
	// Progress is not safe for concurrent use.
	Progress func(done, total int, unit string)
	// Recall gives what an earlier run on the same graph and labels gave Remember, or nil.
	Recall   func(name string) ([]byte, error)
	Remember func(name string, value []byte) error
	// File stores one of the study's files.
	File func(name string, data []byte) error
}

// Heights gives the part of a graph that the request covers.
func (w *Work) Heights(p *rows.Pin) (from, to int64, err error) {
	req := w.Study.GetRequest()
	if from, to = max(req.GetFrom(), p.View().From()), p.Height; req.To != nil {
		to = min(to, req.GetTo())
	}
	if from > to {
		err = fmt.Errorf("the graph has only blocks %d to %d", p.View().From(), p.Height)
	}
	return from, to, err
}

// Kind applies changes to a study's settings, and returns those with what runs it.
type Kind func(changes map[string]string) (settings any, run func(context.Context, *Work) error, err error)

// KindOf makes a Kind of a study whose settings are a flat struct with JSON names.
func KindOf[S interface{ Validate() error }](defaults func() S, run func(context.Context, *Work, S) error) Kind {
	return func(changes map[string]string) (any, func(context.Context, *Work) error, error) {
		s := defaults()
		if err := settings.Apply(&s, changes, "the study has "+strings.Join(settings.Names(s), ", ")); err != nil {
			return nil, nil, err
		}
		return s, func(ctx context.Context, w *Work) error { return run(ctx, w, s) }, s.Validate()
	}
}

// Within checks a setting's range.
func Within(name string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("%s must be from %d to %d", name, least, most)
	}
	return nil
}
