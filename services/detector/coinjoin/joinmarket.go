package coinjoin

// JoinMarketSettings describes a join in which each of n parties gets one equal
// output and change, except that the taker may sweep and get no change.
type JoinMarketSettings struct {
	Launch          Date  `json:"launch"`
	Confidence      int   `json:"confidence"`
	MinEqualOutputs int   `json:"min_equal_outputs"`
	MinDenomination int64 `json:"min_denomination"` // in satoshis
	// Fewer equal outputs arise by chance more often, and get SmallConfidence.
	SmallMinEqualOutputs int `json:"small_min_equal_outputs"`
	SmallConfidence      int `json:"small_confidence"`
}

func (s *JoinMarketSettings) validate(c *checker) {
	c.date("joinmarket.launch", s.Launch)
	c.confidence("joinmarket.confidence", s.Confidence)
	c.confidence("joinmarket.small_confidence", s.SmallConfidence)
	c.count("joinmarket.small_min_equal_outputs", s.SmallMinEqualOutputs, 2)
	c.count("joinmarket.min_equal_outputs", s.MinEqualOutputs, s.SmallMinEqualOutputs)
	c.amount("joinmarket.min_denomination", s.MinDenomination, 1)
}

// parties is the n for which there are 2n-1 or 2n outputs.
func parties(outputs int) int { return (outputs + 1) / 2 }

func (s *JoinMarketSettings) fits(inputs, outputs int) bool {
	n := parties(outputs)
	return n >= s.SmallMinEqualOutputs && inputs >= n
}

func (d *Detector) joinMarket(tx *Tx, groups []group) Match {
	s := &d.settings.JoinMarket
	if !s.fits(len(tx.Inputs), len(tx.Outputs)) {
		return Match{}
	}
	n := parties(len(tx.Outputs))
	equal := commonest(groups, s.MinDenomination, maxMoney)
	if equal.count != n || d.tally.countOwners(tx.Inputs) < n || d.tally.countOwners(tx.Outputs) < len(tx.Outputs) {
		return Match{}
	}
	if n < s.MinEqualOutputs {
		return equal.match(JoinMarket, s.SmallConfidence)
	}
	return equal.match(JoinMarket, s.Confidence)
}
