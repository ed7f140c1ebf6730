package mixer

import (
	"context"
	"maps"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// Profile is what a service's chains show of the techniques and criteria by
// which Shojaeinasab compares mixers. A step that two rules' chains share counts once.
type Profile struct {
	// Chains leaves out those that only repeat another.
	Chains     []schema.Chain
	LastHeight int64

	Sweepers           []schema.Pos
	SweptInputs, Swept int64

	Payouts, Anomalies, Longest int64
	// Splits counts the sweepers that feed several chains and the anomalies
	// with several outputs, of which the widest has MostOutputs.
	Splits, MostOutputs int64
	// Equal counts the payouts whose value another has too. CommonestCount of them are of Commonest.
	Equal, Commonest, CommonestCount int64
	// FreshService and FreshRecipients count the payouts whose larger, and
	// smaller, output is the first appearance of its address.
	FreshService, FreshRecipients int64
	// Gaps are the seconds between steps, in rising order.
	Gaps []int64
	// Peak is the most that the chains held at one time.
	Peak, Paid int64

	Deposits, Depositors, Recipients int64
}

// Outline is the part of a profile that needs no transaction read: Chains,
// LastHeight, Payouts, Anomalies and Longest.
func (s *Settings) Outline(ctx context.Context, v *graph.View, ids []schema.Chain) (*Profile, error) {
	p, _, _, err := s.outline(ctx, v, ids)
	return p, err
}

// outline also gives the chains that repeat no other, and for each of their steps whether it is a payout.
func (s *Settings) outline(ctx context.Context, v *graph.View, ids []schema.Chain) (p *Profile, own []*Chain, steps map[schema.Pos]bool, err error) {
	chains, err := s.Chains(ctx, v, ids)
	if err != nil {
		return nil, nil, nil, err
	}
	p, steps = new(Profile), map[schema.Pos]bool{}
	for i := range chains {
		c := &chains[i]
		if repeats, err := Repeats(ctx, v, c); err != nil {
			return nil, nil, nil, err
		} else if repeats {
			continue
		}
		own, p.Chains, p.Longest = append(own, c), append(p.Chains, c.ID), max(p.Longest, int64(len(c.Steps)))
		for _, step := range c.Steps {
			steps[step.Tx] = steps[step.Tx] || step.Payout == 1
		}
	}
	for tx, payout := range steps {
		if p.LastHeight = max(p.LastHeight, tx.Height()); payout {
			p.Payouts++
		} else {
			p.Anomalies++
		}
	}
	return p, own, steps, nil
}

// ProfileOf describes the service that has these chains.
func (s *Settings) ProfileOf(ctx context.Context, v *graph.View, ids []schema.Chain) (*Profile, error) {
	p, chains, steps, err := s.outline(ctx, v, ids)
	if err != nil {
		return nil, err
	}
	all := new(Roles)
	gaps := map[schema.Pos]int64{}      // before each step
	starts := map[schema.Pos][]*Chain{} // by sweeper
	for _, c := range chains {
		roles, err := RolesOf(ctx, v, c)
		if err != nil {
			return nil, err
		}
		all.Deposits, all.Depositors, all.Recipients = append(all.Deposits, roles.Deposits...), append(all.Depositors, roles.Depositors...), append(all.Recipients, roles.Recipients...)
		for n, step := range c.Steps[1:] {
			gaps[step.Tx] = step.Time - c.Steps[n].Time
		}
		if c.Sweeper != nil {
			starts[c.Sweeper.Pos] = append(starts[c.Sweeper.Pos], c)
		}
	}
	p.Gaps = slices.Sorted(maps.Values(gaps))
	p.Deposits, p.Depositors, p.Recipients = int64(len(distinct(all.Deposits))), int64(len(distinct(all.Depositors))), int64(len(distinct(all.Recipients)))
	p.addSweepers(starts)
	txs, err := v.Transactions(ctx, slices.Sorted(maps.Keys(steps)))
	p.addSteps(txs, steps)
	return p, err
}

func (p *Profile) split(tx *schema.Transaction) {
	p.Splits, p.MostOutputs = p.Splits+1, max(p.MostOutputs, int64(len(tx.Out)))
}

func (p *Profile) addSweepers(starts map[schema.Pos][]*Chain) {
	p.Sweepers = slices.Sorted(maps.Keys(starts))
	for _, fed := range starts {
		sweeper := fed[0].Sweeper
		p.SweptInputs += int64(len(sweeper.In))
		for _, out := range sweeper.Out {
			p.Swept += out.Value
		}
		// Chains that overlap, one of each rule, are one branch.
		apart := func(c *Chain) bool {
			return !slices.ContainsFunc(fed[0].Steps, func(s schema.Step) bool { return s.Tx == FirstOf(c.ID) })
		}
		if len(sweeper.Out) > 1 && slices.ContainsFunc(fed, apart) {
			p.split(sweeper)
		}
	}
}

// addSteps takes the steps in order of position.
func (p *Profile) addSteps(txs []schema.Transaction, payouts map[schema.Pos]bool) {
	values, fronts, held := map[int64]int64{}, map[schema.Pos]bool{}, int64(0)
	continued := map[schema.Pos]bool{}
	for i := range txs {
		for _, in := range txs[i].In {
			continued[in.Prev] = true
		}
	}
	for i := range txs {
		tx, front := &txs[i], txs[i].Largest()
		// A chain holds its coins from its first step to its last.
		for _, in := range tx.In {
			if !fronts[in.Prev] {
				held += in.Value
			}
		}
		p.Peak = max(p.Peak, held)
		for _, in := range tx.In {
			held -= in.Value
		}
		if fronts[front.Pos] = true; continued[front.Pos] {
			held += front.Value
		}
		if !payouts[tx.Pos] {
			if len(tx.Out) > 1 {
				p.split(tx)
			}
			continue
		}
		payout := Payout(tx)
		values[payout.Value]++
		p.Paid += payout.Value
		p.FreshService, p.FreshRecipients = p.FreshService+fresh(front), p.FreshRecipients+fresh(payout)
	}
	for value, n := range values {
		if n > 1 {
			if p.Equal += n; n > p.CommonestCount || n == p.CommonestCount && value > p.Commonest {
				p.Commonest, p.CommonestCount = value, n
			}
		}
	}
}

// fresh is 1 for the output that an address is named after.
func fresh(out *schema.Output) int64 {
	if out.Address == out.Pos {
		return 1
	}
	return 0
}

// Gap is a quantile of Gaps in minutes, interpolated between neighbours.
func (p *Profile) Gap(quantile float64) float64 {
	at := quantile * float64(len(p.Gaps)-1)
	below := int(at)
	low, high := float64(p.Gaps[below]), float64(p.Gaps[min(below+1, len(p.Gaps)-1)])
	return (low + (high-low)*(at-float64(below))) / 60
}
