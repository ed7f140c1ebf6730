// Package pipeline joins a learner to what comes before it: neighbours'
// aggregates, a graph network's embeddings, an autoencoder, scaling and balancing.
package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/prepare"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// The ways to balance the classes.
const (
	none    = "none"
	weighed = "weights"
	smote   = "smote"
)

// Recipe is a request that has been checked, with its defaults filled in.
type Recipe struct {
	*assayv1.TrainRequest
	// Learner points to the settings of the kind's package.
	Learner     Settings
	kind        kind
	roundsGiven bool
}

// NewRecipe applies a request's settings, and then some more.
func NewRecipe(req *assayv1.TrainRequest, more map[string]string) (*Recipe, error) {
	k, ok := kinds[req.GetKind()]
	if !ok {
		return nil, fmt.Errorf("the kind of model must be one of %s", strings.Join(Kinds(), ", "))
	}
	r := &Recipe{TrainRequest: req, Learner: k.defaults(req.GetKind()), kind: k}
	changes := map[string]string{}
	if req.GetEpochs() != 0 {
		if k.rounds == "" {
			return nil, fmt.Errorf("a %s has no epochs", req.GetKind())
		}
		changes[k.rounds] = fmt.Sprint(req.GetEpochs())
	}
	maps.Copy(changes, req.GetSettings())
	maps.Copy(changes, more)
	if widths, ok := changes["hidden"]; ok {
		changes["hidden"] = "[" + strings.Trim(widths, "[] ") + "]"
	}
	if err := settings.Apply(r.Learner, changes, fmt.Sprintf("a %s has %s", req.GetKind(), strings.Join(settings.Names(r.Learner), ", "))); err != nil {
		return nil, err
	}
	_, r.roundsGiven = changes[k.rounds]
	if s, ok := r.Learner.(*nets.Settings); ok {
		return r, cmp.Or(s.Suit(req.GetKind()), r.check())
	}
	return r, cmp.Or(r.Learner.Validate(), r.check())
}

func (r *Recipe) check() error {
	switch {
	case !slices.Contains([]string{none, weighed, smote}, r.balance()):
		return errors.New("the balance must be none, weights or smote")
	case r.GetEmbed() != "" && !kinds[r.GetEmbed()].graph:
		return errors.New("embeddings come from a gcn or a gat")
	case r.kind.graph && (r.GetEmbed() != "" || r.GetAggregate() || r.GetAutoencoder() || r.balance() == smote):
		return fmt.Errorf("a %s reads the graph itself, so it takes no embeddings, aggregates, autoencoder or SMOTE", r.GetKind())
	case r.GetSampled() && r.graphKind() == "":
		return errors.New("only a gcn or a gat trains on sampled neighbourhoods")
	}
	return nil
}

func (r *Recipe) balance() string { return cmp.Or(r.GetBalance(), r.kind.balance) }

// graphKind is the graph network that the recipe has, if any.
func (r *Recipe) graphKind() string {
	if r.kind.graph {
		return r.GetKind()
	}
	return r.GetEmbed()
}

// scaling takes logs of the graph's amounts and counts. Elliptic's come standardised.
func (r *Recipe) scaling() prepare.Scaling {
	if r.GetElliptic() == nil {
		return prepare.Log
	}
	return prepare.Standard
}

// fanout bounds a score's work at hubs.
const fanout = 16

// Reach is what a score needs around its row.
func (r *Recipe) Reach() rows.Reach {
	switch {
	case r.graphKind() != "":
		return rows.Reach{Hops: nets.Depth, Fanout: fanout}
	case r.GetAggregate():
		return rows.Reach{Hops: 1, Fanout: fanout}
	}
	return rows.Reach{}
}
