package settings

import (
	"errors"

	"github.com/assay-btc/assay/services/detector/shape"
)

// Views is the settings of what is worked out when it is asked for. They come
// with the request, and change nothing that is stored.
type Views struct {
	Shape shape.Settings `json:"shape"`
}

// ForViews applies values by dotted name, such as shape.peel_min_length, to the defaults.
func ForViews(changes map[string]string) (Views, error) {
	v := Views{Shape: shape.Defaults()}
	if err := Apply(&v, changes, "only shape.* can be set here, and docs/methods/shapes.md lists those"); err != nil {
		return v, err
	}
	return v, v.Shape.Validate()
}

// All is every setting, for rules that run without a graph.
type All struct {
	Settings
	Views
}

// WithoutGraph applies values by dotted name to the defaults.
func WithoutGraph(changes map[string]string) (All, error) {
	stored, _ := Parse(nil) // the defaults need no parsing
	all := All{stored, Views{Shape: shape.Defaults()}}
	if err := Apply(&all, changes, "docs/methods/coinjoins.md and docs/methods/shapes.md list the settings"); err != nil {
		return all, err
	}
	return all, errors.Join(all.CoinJoin.Validate(), all.Shape.Validate())
}
