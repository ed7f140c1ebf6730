package coinjoin

import (
	"cmp"
	"slices"
)

// Wasabi2Settings describes a WabiSabi round, whose outputs are mostly of
// standard values and in falling order. Amounts are in satoshis.
type Wasabi2Settings struct {
	Launch     Date `json:"launch"`
	Confidence int  `json:"confidence"`
	MinInputs  int  `json:"min_inputs"`
	// The standard values are 2ⁿ, 3ⁿ, 2·3ⁿ, 10ⁿ, 2·10ⁿ and 5·10ⁿ in this range.
	MinDenomination int64 `json:"min_denomination"`
	MaxDenomination int64 `json:"max_denomination"`
	// StandardPercent is the share of outputs that standard ones must exceed.
	StandardPercent int `json:"standard_percent"`
	// MinRepeatedValues keeps out one owner's split into a single denomination.
	MinRepeatedValues int `json:"min_repeated_values"`
}

func (s *Wasabi2Settings) validate(c *checker) {
	c.date("wasabi2.launch", s.Launch)
	c.confidence("wasabi2.confidence", s.Confidence)
	c.count("wasabi2.min_inputs", s.MinInputs, 2)
	c.amount("wasabi2.min_denomination", s.MinDenomination, 1)
	c.amount("wasabi2.max_denomination", s.MaxDenomination, s.MinDenomination)
	c.within("wasabi2.standard_percent", int64(s.StandardPercent), 0, 99)
	c.count("wasabi2.min_repeated_values", s.MinRepeatedValues, 1)
}

func (s *Wasabi2Settings) fits(inputs, outputs int) bool {
	return inputs >= s.MinInputs && outputs >= 2*s.MinRepeatedValues
}

func (s *Wasabi2Settings) standardValues() []int64 {
	var values []int64
	for _, series := range [...]struct{ first, ratio int64 }{{1, 2}, {1, 3}, {2, 3}, {1, 10}, {2, 10}, {5, 10}} {
		for v := series.first; v <= min(s.MaxDenomination, maxMoney); v *= series.ratio {
			if v >= s.MinDenomination {
				values = append(values, v)
			}
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (d *Detector) wasabi2(tx *Tx, groups []group) Match {
	s := &d.settings.Wasabi2
	if !s.fits(len(tx.Inputs), len(tx.Outputs)) || countRepeated(groups) < s.MinRepeatedValues ||
		!slices.IsSortedFunc(tx.Outputs, func(a, b Coin) int { return cmp.Compare(b.Value, a.Value) }) {
		return Match{}
	}
	standard := 0
	for _, g := range groups {
		if _, ok := slices.BinarySearch(d.standard, g.value); ok {
			standard += g.count
		}
	}
	if standard*100 <= len(tx.Outputs)*s.StandardPercent {
		return Match{}
	}
	return commonest(groups, 0, maxMoney).match(Wasabi2, s.Confidence)
}
