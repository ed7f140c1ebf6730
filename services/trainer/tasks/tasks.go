// Package tasks lists what a model can be asked to learn, and where each task's rows come from.
package tasks

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/verdicts"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// Default is the task of a request that names none. No other can learn from Elliptic's files.
const Default = "illicit"

// Task is one thing to learn from the graph.
type Task struct {
	// Kinds are the kinds of model that it takes.
	Kinds []string
	// Check fills in a request's defaults, and refuses what the task cannot do.
	Check func(*assayv1.TrainRequest) error
	// Taught gives the labels that verdicts add for this task, and is nil if they add none.
	Taught func([]*verdicts.Verdict) []labels.Tag
	// Labelled opens the rows to learn from.
	Labelled func(context.Context, *rows.Pin, *labels.Set, *assayv1.TrainRequest) (rows.Labelled, error)
	// Rows opens the rows to score, for a model that a request made. Models of
	// one task and the same groups of features share them.
	Rows func(context.Context, *rows.Pin, *assayv1.TrainRequest) (rows.Source, error)
	// ScoresGraph says that Rows gives a *rows.Chain, so a job can score every
	// transaction, and keep the top ones as findings.
	ScoresGraph bool
	// RuleLabelled says that its classes come from the rules and verdicts, and not from the labels.
	RuleLabelled bool
	// Addresses says that a row is an address, and not a transaction.
	Addresses bool
}

// ErrNoConfidence is a least confidence for a model of transactions.
var ErrNoConfidence = errors.New(`only a model of addresses has a calibrated confidence, below which it answers "unknown"`)

var tasks = map[string]Task{
	"category": category,
	"owner":    owner,
	Default:    illicit,
	"mixing":   mixing,
}

// Names lists the tasks.
func Names() []string { return slices.Sorted(maps.Keys(tasks)) }

// Of finds a request's task.
func Of(req *assayv1.TrainRequest) (Task, error) {
	t, ok := tasks[req.GetTask()]
	if !ok {
		return t, fmt.Errorf("the task must be one of %s", strings.Join(Names(), ", "))
	}
	return t, nil
}

// Check fills in the defaults of a request's task, and refuses what that task cannot do.
func Check(req *assayv1.TrainRequest) error {
	t, err := Of(req)
	switch {
	case err != nil:
		return err
	case !slices.Contains(t.Kinds, req.GetKind()):
		return fmt.Errorf("for the %s task the kind of model must be one of %s", req.GetTask(), strings.Join(t.Kinds, ", "))
	case req.GetElliptic() != nil && req.GetTask() != Default:
		return fmt.Errorf("the classes of Elliptic's files are of the %s task alone", Default)
	case req.GetScore() && !t.ScoresGraph:
		return fmt.Errorf("a model of the %s task makes no findings; train it, and then use `assay predict`", req.GetTask())
	case req.GetCategory() != "" && req.GetTask() != "category":
		return errors.New("a yes-or-no model of one category needs --task category")
	case req.MinConfidence != nil && !t.Addresses:
		return ErrNoConfidence
	}
	return t.Check(req)
}
