package shape

import (
	"errors"
	"fmt"
)

// Settings holds every threshold. An OP_RETURN is no payee, and counts in none.
type Settings struct {
	// A peel step's larger output is at least PeelMinRatio times its smaller,
	// and a peel chain has at least PeelMinLength steps.
	PeelMinRatio   int64 `json:"peel_min_ratio"`
	PeelMinLength  int64 `json:"peel_min_length"`
	SweepMinInputs int64 `json:"sweep_min_inputs"`
	SweepMaxPayees int64 `json:"sweep_max_payees"`
	BatchMinPayees int64 `json:"batch_min_payees"`
	// Confidences, from 0 to 100, rank leads. They are not probabilities.
	PeelConfidence  int64 `json:"peel_confidence"`
	SweepConfidence int64 `json:"sweep_confidence"`
	BatchConfidence int64 `json:"batch_confidence"`
	TradeConfidence int64 `json:"trade_confidence"`
	JointConfidence int64 `json:"joint_confidence"`
	Tx0Confidence   int64 `json:"tx0_confidence"`
}

// Defaults returns the settings that the measured figures rest on.
func Defaults() Settings {
	return Settings{
		PeelMinRatio: 5, PeelMinLength: 5, SweepMinInputs: 5, SweepMaxPayees: 2, BatchMinPayees: 5,
		PeelConfidence: 40, SweepConfidence: 70, BatchConfidence: 70, TradeConfidence: 90, JointConfidence: 50, Tx0Confidence: 80,
	}
}

// Validate names every setting that is out of range.
func (s Settings) Validate() (err error) {
	const most = 1_000_000_000
	for _, c := range []struct {
		name               string
		value, least, most int64
	}{
		{"peel_min_ratio", s.PeelMinRatio, 2, most}, {"peel_min_length", s.PeelMinLength, 2, most},
		{"sweep_min_inputs", s.SweepMinInputs, 2, most}, {"sweep_max_payees", s.SweepMaxPayees, 1, most},
		{"batch_min_payees", s.BatchMinPayees, 3, most},
		{"peel_confidence", s.PeelConfidence, 0, 100}, {"sweep_confidence", s.SweepConfidence, 0, 100},
		{"batch_confidence", s.BatchConfidence, 0, 100}, {"trade_confidence", s.TradeConfidence, 0, 100},
		{"joint_confidence", s.JointConfidence, 0, 100}, {"tx0_confidence", s.Tx0Confidence, 0, 100},
	} {
		if c.value < c.least || c.value > c.most {
			err = errors.Join(err, fmt.Errorf("shape.%s is %d, and must be from %d to %d", c.name, c.value, c.least, c.most))
		}
	}
	return err
}
