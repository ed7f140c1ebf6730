// Package trace follows funds through the graph.
//
//   - trace.go follows them to their ends, in order of position
//   - spread.go moves many separate amounts one hop, for exposure
//   - stops.go and mixers.go say where both end
//   - routes.go and starts.go turn addresses into coins, and back into routes
package trace

import (
	"cmp"
	"context"
	"errors"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
)

// Settings say where a trace stops, and are given with its result.
type Settings struct {
	// An unlabelled entity of ServiceSize addresses, or an address with
	// ServiceDegree transactions, is taken for a service.
	ServiceSize   int64 `json:"service_size"`
	ServiceDegree int   `json:"service_degree"`
	// A mixer's payout fits a deposit if it comes within MixerHours, and is
	// smaller by at most MixerFeePercent.
	MixerHours      int64   `json:"mixer_hours"`
	MixerFeePercent float64 `json:"mixer_fee_percent"`
}

// Defaults returns the default settings.
func Defaults() Settings {
	return Settings{ServiceSize: 1000, ServiceDegree: 1000, MixerHours: 168, MixerFeePercent: 5}
}

// Validate names a setting that is out of range.
func (s Settings) Validate() error {
	if s.ServiceSize < 2 || s.ServiceDegree < 3 || s.ServiceDegree > 100_000 || s.MixerHours < 0 || s.MixerHours > 1e6 || !(s.MixerFeePercent >= 0 && s.MixerFeePercent <= 100) {
		return errors.New("service_size must be at least 2, service_degree from 3 to 100,000, mixer_hours from 0 to 1,000,000 and mixer_fee_percent from 0 to 100")
	}
	return nil
}

// Ground is what a trace runs on: one revision of the graph, and one version of the labels.
type Ground struct {
	*graph.View
	Labels *labels.Placed
	Mixers *Mixers
	// Services holds the entities that have an address labelled as a service.
	Services map[schema.Pos]bool
	Settings Settings
}

// ServiceEntities computes Ground.Services.
func ServiceEntities(ctx context.Context, v *graph.View, placed *labels.Placed) (map[schema.Pos]bool, error) {
	var addresses []schema.Pos
	for address, all := range placed.ByAddress {
		if service(all) != nil {
			addresses = append(addresses, address)
		}
	}
	entities, err := v.Entities(ctx, addresses)
	services := map[schema.Pos]bool{}
	for _, entity := range entities {
		services[entity] = true
	}
	return services, err
}

// Coin is an output and the input that spends it. Either may be 0: the input
// while it is unspent, the output if it lies before the graph.
type Coin struct {
	Output, Input, Address schema.Pos
	Value                  int64
}

// Next is the position at which a coin meets the next transaction, or 0.
func (c *Coin) Next(backward bool) schema.Pos {
	if backward {
		return c.Output
	}
	return c.Input
}

// id tells coins apart, those from before the graph too.
func (c *Coin) id() schema.Pos { return cmp.Or(c.Output, c.Input) }

// OutputCoin is the coin that an output makes.
func OutputCoin(o *schema.Output) Coin { return Coin{o.Pos, o.SpentBy, o.Address, o.Value} }

// InputCoin is the coin that an input spends.
func InputCoin(in *schema.Input) Coin { return Coin{in.Prev, in.Pos, in.Address, in.Value} }
