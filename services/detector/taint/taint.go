// Package taint carries taint across one transaction, forward or backward,
// under each policy. It works in whole satoshis: apart from poison, what goes
// in comes out, exactly.
package taint

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// Policy says which satoshis of a transaction count as the tainted ones.
type Policy int

// The policies.
const (
	Haircut Policy = iota // every coin and the fee take their share
	Poison                // every coin is wholly tainted
	FIFO                  // the first input pays the first output, and the fee comes last
	LIFO                  // the last input pays the first output
	TIHO                  // taint fills the highest coins first, and the fee last
)

// Policies names them.
var Policies = []string{"haircut", "poison", "fifo", "lifo", "tiho"}

func (p Policy) String() string { return Policies[p] }

// ParsePolicy reads a name. The empty one is Haircut.
func ParsePolicy(name string) (Policy, error) {
	if p := slices.Index(Policies, cmp.Or(strings.ToLower(name), Policies[Haircut])); p >= 0 {
		return Policy(p), nil
	}
	return 0, fmt.Errorf("the policy must be one of %s", strings.Join(Policies, ", "))
}

// Ordered reports whether the policy follows single satoshis, and so needs
// every value of a transaction.
func (p Policy) Ordered() bool { return p == FIFO || p == LIFO }

// Slice is the satoshis from Start up to End within a coin.
type Slice struct{ Start, End int64 }

// Stain is the tainted part of a coin.
type Stain struct {
	Amount int64
	// Slices, in order, say where it lies under an ordered policy.
	Slices []Slice
}

// Whole is the stain of a coin that is all tainted.
func (p Policy) Whole(value int64) Stain {
	if p.Ordered() {
		return Stain{value, []Slice{{0, value}}}
	}
	return Stain{Amount: value}
}

// Side is a transaction's inputs, or its outputs and then its fee. Both sides
// add up to the same.
type Side struct {
	Values []int64
	Stains []Stain
}

// Reset starts a side with no coins.
func (s *Side) Reset() { s.Values, s.Stains = s.Values[:0], s.Stains[:0] }

// Add appends a clean coin.
func (s *Side) Add(value int64) {
	s.Values, s.Stains = append(s.Values, value), append(s.Stains, Stain{})
}

// Crossing is a transaction's two sides. It reuses its memory.
type Crossing struct {
	In, Out Side

	line  []Slice
	order []int
}

// Cross stains one side, which must be clean, from the other.
func (c *Crossing) Cross(p Policy, backward bool) {
	from, to := &c.In, &c.Out
	if backward {
		from, to = to, from
	}
	var amount, total int64
	for i, value := range from.Values {
		amount, total = amount+from.Stains[i].Amount, total+value
	}
	switch {
	case amount == 0:
	case p == Poison:
		for i, value := range to.Values {
			to.Stains[i].Amount = value
		}
	case p == Haircut:
		share(to, amount, total)
	case p == TIHO:
		c.line = append(c.line[:0], Slice{0, amount})
		c.pour(to, c.arrange(to, p), false)
	default:
		c.line = c.line[:0]
		var at int64
		for _, i := range c.arrange(from, p) {
			for _, s := range from.Stains[i].Slices {
				c.line = append(c.line, Slice{at + s.Start, at + s.End})
			}
			at += from.Values[i]
		}
		c.pour(to, c.arrange(to, p), true)
	}
}

// share rounds running sums to the nearest, so that the shares add up and none exceeds its coin.
func share(to *Side, amount, total int64) {
	var sum, given uint64
	for i, value := range to.Values {
		sum += uint64(value)
		high, low := bits.Mul64(uint64(amount), sum)
		low, carry := bits.Add64(low, uint64(total)/2, 0)
		due, _ := bits.Div64(high+carry, low, uint64(total))
		to.Stains[i].Amount, given = int64(due-given), due
	}
}

// arrange is all that FIFO, LIFO and TIHO differ in: the order in which a
// side's coins lie along the line of satoshis.
func (c *Crossing) arrange(s *Side, p Policy) []int {
	c.order = c.order[:0]
	for i := range s.Values {
		c.order = append(c.order, i)
	}
	switch coins := c.order; {
	case p == LIFO && s == &c.In:
		slices.Reverse(coins)
	case p == TIHO:
		if s == &c.Out {
			coins = coins[:len(coins)-1] // the fee stays last
		}
		slices.SortStableFunc(coins, func(a, b int) int { return cmp.Compare(s.Values[b], s.Values[a]) })
	}
	return c.order
}

// pour gives each coin the tainted stretches of the line that it covers.
func (c *Crossing) pour(to *Side, order []int, keepSlices bool) {
	line, start := c.line, int64(0)
	for _, i := range order {
		stain, end := &to.Stains[i], start+to.Values[i]
		for ; len(line) > 0 && line[0].Start < end; line = line[1:] {
			part := Slice{max(line[0].Start, start) - start, min(line[0].End, end) - start}
			stain.Amount += part.End - part.Start
			if n := len(stain.Slices); n > 0 && stain.Slices[n-1].End == part.Start {
				stain.Slices[n-1].End = part.End
			} else if keepSlices && part.End > part.Start {
				stain.Slices = append(stain.Slices, part)
			}
			if line[0].End > end {
				break
			}
		}
		start = end
	}
}
