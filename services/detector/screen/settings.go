// Package screen says how exposed an address or a deposit is to each category
// of owner, and what risk that carries.
//
// Exposure to illicit owners is worked out once, outward from their labels
// (illicit.go), so it is exact for the busiest address. Exposure to the others,
// who touch most of the chain and raise no risk, is worked out inward from what
// is screened (others.go). Ties that move no taint are in links.go.
package screen

import (
	"errors"
	"fmt"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/services/detector/trace"
)

// Version rises whenever the same graph, labels and settings can give another risk.
const Version = 1

// Settings holds every threshold, and is given with the results.
type Settings struct {
	trace.Settings
	// Weights, from 0 to 1, are those of the illicit categories.
	Weights map[labels.Category]float64 `json:"weights"`
	// Decay is the factor of each hop after the first.
	Decay float64 `json:"decay"`
	// A received output of at most Dust satoshis raises no risk, and passes none on.
	Dust int64 `json:"dust"`
	// EntityFactor scales the risk of an address that is not itself listed, but whose entity is.
	EntityFactor float64 `json:"entity_factor"`
	// A graph whose tip is older than StaleHours is stale.
	StaleHours int64 `json:"stale_hours"`
}

// Defaults returns the default settings.
func Defaults() Settings {
	return Settings{
		Settings: trace.Defaults(), Decay: 0.5, Dust: 1000, EntityFactor: 0.9, StaleHours: 6,
		Weights: map[labels.Category]float64{
			labels.Sanctions: 1, labels.Terrorism: 1, labels.Ransomware: 0.9, labels.Theft: 0.9,
			labels.Extortion: 0.8, labels.DarkMarket: 0.8, labels.Scam: 0.7,
		},
	}
}

// Validate names a setting that is out of range.
func (s *Settings) Validate() error {
	for category, weight := range s.Weights {
		if !category.Illicit() || weight < 0 || weight > 1 {
			return fmt.Errorf("weights takes illicit categories and values from 0 to 1, not %q at %v", category, weight)
		}
	}
	if min(s.Decay, s.EntityFactor) < 0 || max(s.Decay, s.EntityFactor) > 1 || s.Dust < 0 || s.StaleHours < 0 || s.StaleHours > 1e6 {
		return errors.New("decay and entity_factor must be from 0 to 1, dust must not be negative, and stale_hours is from 0 to 1,000,000")
	}
	return s.Settings.Validate()
}
