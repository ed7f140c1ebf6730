package coinjoin

import (
	"slices"

	"github.com/assay-btc/assay/internal/script"
)

// CoordinatorAddresses took the fees of early Wasabi 1 rounds on mainnet.
var CoordinatorAddresses = []string{
	"bc1qs604c7jv6amk4cxqlnvuxv26hv3e48cds4m0ew",
	"bc1qa24tsgchvuxsaccp8vrnkfd85hrcpafg20kmjw",
}

// Wasabi1Settings describes a round with many P2WPKH outputs of about 0.1 BTC,
// and change. Amounts are in satoshis.
type Wasabi1Settings struct {
	Launch          Date  `json:"launch"`
	Confidence      int   `json:"confidence"`
	MinEqualOutputs int   `json:"min_equal_outputs"`
	MinDenomination int64 `json:"min_denomination"`
	MaxDenomination int64 `json:"max_denomination"`
	// MinUniqueValues is how many outputs must have a value that no other has.
	MinUniqueValues int `json:"min_unique_values"`
	// EarlyMinEqualOutputs applies, at any denomination, to a round that pays
	// one of CoordinatorAddresses.
	EarlyMinEqualOutputs int `json:"early_min_equal_outputs"`
}

func (s *Wasabi1Settings) validate(c *checker) {
	c.date("wasabi1.launch", s.Launch)
	c.confidence("wasabi1.confidence", s.Confidence)
	c.count("wasabi1.min_equal_outputs", s.MinEqualOutputs, 2)
	c.amount("wasabi1.min_denomination", s.MinDenomination, 1)
	c.amount("wasabi1.max_denomination", s.MaxDenomination, s.MinDenomination)
	c.count("wasabi1.min_unique_values", s.MinUniqueValues, 0)
	c.count("wasabi1.early_min_equal_outputs", s.EarlyMinEqualOutputs, 2)
}

func (s *Wasabi1Settings) fits(inputs, outputs int) bool {
	return inputs >= s.MinEqualOutputs && outputs >= s.MinEqualOutputs+s.MinUniqueValues ||
		inputs >= s.EarlyMinEqualOutputs && outputs > s.EarlyMinEqualOutputs // and the fee
}

func (d *Detector) wasabi1(tx *Tx, groups []group) Match {
	s := &d.settings.Wasabi1
	if !s.fits(len(tx.Inputs), len(tx.Outputs)) || countType(tx.Outputs, script.P2WPKH) != len(tx.Outputs) {
		return Match{}
	}
	equal := commonest(groups, s.MinDenomination, s.MaxDenomination)
	unique := len(groups) - countRepeated(groups)
	if equal.count >= s.MinEqualOutputs && len(tx.Inputs) >= equal.count && unique >= s.MinUniqueValues {
		return equal.match(Wasabi1, s.Confidence)
	}
	equal = commonest(groups, 1, maxMoney)
	if equal.count >= s.EarlyMinEqualOutputs && len(tx.Inputs) >= equal.count && d.paysCoordinator(tx) {
		return equal.match(Wasabi1, s.Confidence)
	}
	return Match{}
}

func (d *Detector) paysCoordinator(tx *Tx) bool {
	return slices.ContainsFunc(tx.Outputs, func(out Coin) bool {
		return slices.Contains(d.coordinators, out.Owner)
	})
}
