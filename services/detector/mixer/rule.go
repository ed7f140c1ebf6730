// Package mixer finds custodial mixers by the two-phase method of
// Shojaeinasab (2024). Phase one picks candidates: payouts that peel a small
// amount off a large one. Phase two follows the large outputs from candidate to
// candidate, and calls a long, evenly paced chain a mixer.
//
//   - rule.go: candidates and sweepers
//   - verdict.go: when a chain counts
//   - walk.go: the stage that builds chains, a transaction at a time
//   - chain.go, features.go, roles.go: what is read from a stored chain
//   - services.go, profile.go: chains joined into services, and what they show
package mixer

import (
	"errors"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
)

// Version rises whenever the same blocks and settings can give other chains.
const Version = 1

// maxAnomalies is the most that Settings.MaxAnomalies can be.
const maxAnomalies = 100

// Settings holds every threshold, and is stored with the results.
type Settings struct {
	// A candidate's one input is above MinInput satoshis, and the larger of its
	// two outputs is at least MinRatio times the smaller.
	MinInput int64 `json:"min_input"`
	MinRatio int64 `json:"min_ratio"`
	// A chain ends at its MaxAnomalies-th step that is no candidate.
	MaxAnomalies      int `json:"max_anomalies"`
	SweeperMinInputs  int `json:"sweeper_min_inputs"`
	SweeperMaxOutputs int `json:"sweeper_max_outputs"`
	// A mixer's chain has at least MinLength transactions, and a median gap
	// between them within these bounds, in minutes.
	MinLength    int   `json:"min_length"`
	MinMedianGap int64 `json:"min_median_gap"`
	MaxMedianGap int64 `json:"max_median_gap"`
	// The confidence of each rule, from 0 to 100. A rule at 0 does not run.
	P2SHConfidence     int `json:"p2sh_confidence"`
	SameTypeConfidence int `json:"same_type_confidence"`
}

// Defaults returns the published thresholds.
func Defaults() Settings {
	return Settings{
		MinInput: 100_000_000, MinRatio: 5, MaxAnomalies: 4, SweeperMinInputs: 5, SweeperMaxOutputs: 2,
		MinLength: 53, MinMedianGap: 20, MaxMedianGap: 80, P2SHConfidence: 70, SameTypeConfidence: 50,
	}
}

// Validate names every setting that is out of range.
func (s Settings) Validate() (err error) {
	for _, check := range []struct {
		ok      bool
		message string
	}{
		{s.MinInput >= 0, "min_input must not be negative"},
		{s.MinRatio >= 1, "min_ratio must be at least 1"},
		{s.MaxAnomalies >= 1 && s.MaxAnomalies <= maxAnomalies, "max_anomalies must be from 1 to 100"},
		{s.SweeperMinInputs >= 2 && s.SweeperMaxOutputs >= 1, "sweeper_min_inputs must be at least 2, and sweeper_max_outputs at least 1"},
		{s.MinLength >= 2, "min_length must be at least 2"},
		{s.MinMedianGap >= 0 && s.MinMedianGap <= s.MaxMedianGap && s.MaxMedianGap < 1<<32, "min_median_gap must be from 0 to max_median_gap"},
		{min(s.P2SHConfidence, s.SameTypeConfidence) >= 0 && max(s.P2SHConfidence, s.SameTypeConfidence) <= 100, "a confidence must be from 0 to 100"},
	} {
		if !check.ok {
			err = errors.Join(err, errors.New("mixer: "+check.message))
		}
	}
	return err
}

// Rule is a test of a candidate's script types. Each rule has its own chains.
type Rule int

// The rules. Their numbers are stored.
const (
	P2SH     Rule = iota // the input and the larger output are P2SH, as published
	SameType             // the larger output has the input's type
	Rules
)

// String returns the name that users see.
func (r Rule) String() string { return [...]string{"p2sh", "same-type"}[r] }

// Confidence ranks the rule's findings. It is not a probability.
func (s *Settings) Confidence(r Rule) int { return [...]int{s.P2SHConfidence, s.SameTypeConfidence}[r] }

// peels is the part of phase one that the rules share.
func (s *Settings) peels(tx *schema.Transaction) bool {
	return len(tx.In) == 1 && len(tx.Out) == 2 && tx.In[0].Value > s.MinInput &&
		max(tx.Out[0].Value, tx.Out[1].Value)/s.MinRatio >= min(tx.Out[0].Value, tx.Out[1].Value)
}

// Candidate is phase one.
func (s *Settings) Candidate(r Rule, tx *schema.Transaction) bool {
	return s.peels(tx) && s.Confidence(r) > 0 &&
		tx.Largest().Type() == tx.In[0].Type() && (r == SameType || tx.In[0].Type() == script.P2SH)
}

// Sweeper reports whether a transaction gathers deposits.
func (s *Settings) Sweeper(tx *schema.Tx) bool {
	return int(tx.Inputs) >= s.SweeperMinInputs && int(tx.Outputs) <= s.SweeperMaxOutputs
}

// Payout returns a candidate's smaller output.
func Payout(tx *schema.Transaction) *schema.Output {
	if tx.Largest() == &tx.Out[0] {
		return &tx.Out[1]
	}
	return &tx.Out[0]
}

// ChainOf names the chain that starts at a transaction under a rule.
func ChainOf(first schema.Pos, r Rule) schema.Chain { return schema.Chain(first)<<1 | schema.Chain(r) }

// RuleOf is the rule that made a chain.
func RuleOf(c schema.Chain) Rule { return Rule(c & 1) }

// FirstOf is a chain's first transaction.
func FirstOf(c schema.Chain) schema.Pos { return schema.Pos(c >> 1) }
