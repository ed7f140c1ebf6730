// Package layers joins the default entities further, by the optional rules of
// package owners. The result is a view in memory, and is never stored.
package layers

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-btc/assay/services/grapher/owners"
)

// Version numbers the rules and the guard together.
const Version = 1

// Rule is one layer.
type Rule uint8

// The rules before coinbaseOutputs are the change tests.
const (
	oneTimeChange Rule = iota
	firstAppearance
	reusedAddress
	peelStep
	roundAmount
	belowInputs
	sameType
	sameLockTime
	coinbaseOutputs
	poolPayouts
	ruleCount
)

var rules = [ruleCount]struct {
	name      string
	heuristic owners.Heuristic
}{
	oneTimeChange:   {"one-time-change", owners.OneTimeChange},
	firstAppearance: {"first-appearance", owners.FirstAppearance},
	reusedAddress:   {"reused-address", owners.ReusedAddress},
	peelStep:        {"peel-step", owners.PeelStep},
	roundAmount:     {"round-amount", owners.RoundAmount},
	belowInputs:     {"below-inputs", owners.BelowInputs},
	sameType:        {"same-type", owners.SameType},
	sameLockTime:    {"same-locktime", owners.SameLockTime},
	coinbaseOutputs: {"coinbase-outputs", owners.CoinbaseOutputs},
	poolPayouts:     {"pool-payouts", owners.PoolPayout},
}

// String is the name that users see.
func (r Rule) String() string { return rules[r].name }

// Names lists every layer.
func Names() (names []string) {
	for r := range ruleCount {
		names = append(names, r.String())
	}
	return names
}

// Settings are the thresholds of the layers and their guard.
type Settings struct {
	// Large is the size from which the guard keeps two entities apart.
	Large int64 `json:"large"`
	owners.Thresholds
}

// Defaults returns the default settings.
func Defaults() Settings {
	return Settings{Large: 100, Thresholds: owners.Thresholds{RoundSat: 1000, PeelRatio: 5, PayoutAbove: 100}}
}

// Choice is some layers and their settings. Equal choices give equal results.
type Choice struct {
	Settings
	on [ruleCount]bool
}

// Choose reads the names of layers, in any order and case. One text may hold
// several, with commas between them.
func Choose(names []string, s Settings) (Choice, error) {
	c := Choice{Settings: s}
	for name := range strings.SplitSeq(strings.Join(names, ","), ",") {
		name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
		if r := slices.Index(Names(), name); r >= 0 {
			c.on[r] = true
		} else if name != "" {
			return c, fmt.Errorf("%.40q is no layer; choose from %s", name, strings.Join(Names(), ", "))
		}
	}
	if min(s.Large, s.RoundSat, s.PeelRatio, s.PayoutAbove) < 1 {
		return c, errors.New("the settings of the layers must be at least 1")
	}
	return c, nil
}

// Rules lists the chosen layers, in the order in which they are asked.
func (c *Choice) Rules() (chosen []Rule) {
	for r := range ruleCount {
		if c.on[r] {
			chosen = append(chosen, r)
		}
	}
	return chosen
}
