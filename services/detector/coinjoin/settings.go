package coinjoin

import (
	"errors"
	"fmt"
	"time"
)

// Settings holds every threshold of the rules, and is stored with the results.
type Settings struct {
	Whirlpool  WhirlpoolSettings  `json:"whirlpool"`
	Wasabi1    Wasabi1Settings    `json:"wasabi1"`
	Wasabi2    Wasabi2Settings    `json:"wasabi2"`
	JoinMarket JoinMarketSettings `json:"joinmarket"`
	// UnknownInputPenalty is taken off the confidence when any input is unknown.
	UnknownInputPenalty int `json:"unknown_input_penalty"`
}

// Defaults returns the settings that the measured figures rest on.
func Defaults() Settings {
	return Settings{
		Whirlpool: WhirlpoolSettings{
			Launch: "2019-04-01", Confidence: 95, MinInputs: 5, MaxInputs: 10,
			Pools:      []int64{100_000, 1_000_000, 2_500_000, 5_000_000, 25_000_000, 50_000_000},
			MinRemixes: 1, MaxPremium: 110_000,
		},
		Wasabi1: Wasabi1Settings{
			Launch: "2018-07-01", Confidence: 90, MinEqualOutputs: 10, EarlyMinEqualOutputs: 3,
			MinDenomination: 8_000_000, MaxDenomination: 12_000_000, MinUniqueValues: 2,
		},
		Wasabi2: Wasabi2Settings{
			Launch: "2022-06-01", Confidence: 95, MinInputs: 20,
			MinDenomination: 5_000, MaxDenomination: 100_000_000_000,
			StandardPercent: 75, MinRepeatedValues: 3,
		},
		JoinMarket: JoinMarketSettings{
			Launch: "2015-05-01", Confidence: 65, MinEqualOutputs: 5, MinDenomination: 10_000,
			SmallConfidence: 40, SmallMinEqualOutputs: 3,
		},
		UnknownInputPenalty: 20,
	}
}

// Validate names every setting that is out of range.
func (s Settings) Validate() error {
	c := checker{penalty: s.UnknownInputPenalty}
	c.within("unknown_input_penalty", int64(s.UnknownInputPenalty), 0, 99)
	s.Whirlpool.validate(&c)
	s.Wasabi1.validate(&c)
	s.Wasabi2.validate(&c)
	s.JoinMarket.validate(&c)
	return errors.Join(c.faults...)
}

// Date is a day in UTC, written 2006-01-02.
type Date string

func (d Date) unix() (int64, error) {
	t, err := time.Parse(time.DateOnly, string(d))
	return t.Unix(), err
}

const (
	maxMoney = 21_000_000 * 100_000_000
	maxCount = 1_000_000 // more inputs or outputs than a block holds
)

type checker struct {
	penalty int
	faults  []error
}

func (c *checker) within(name string, value, least, most int64) {
	if value < least || value > most {
		c.faults = append(c.faults, fmt.Errorf("%s is %d, and must be from %d to %d", name, value, least, most))
	}
}

func (c *checker) count(name string, value, least int) {
	c.within(name, int64(value), int64(least), maxCount)
}

func (c *checker) amount(name string, value, least int64) {
	c.within(name, value, least, maxMoney)
}

func (c *checker) confidence(name string, value int) {
	if value <= c.penalty || value > 100 {
		c.faults = append(c.faults, fmt.Errorf(
			"%s is %d, and must be above unknown_input_penalty (%d) and at most 100", name, value, c.penalty))
	}
}

func (c *checker) date(name string, value Date) {
	if _, err := value.unix(); err != nil {
		c.faults = append(c.faults, fmt.Errorf("%s is %q, and must be a date such as 2019-04-01", name, value))
	}
}
