package features

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/services/detector/mixer"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// CandidateColumn is 1 for a mixer candidate.
const CandidateColumn = "chain_candidate"

var chainColumns = []column{
	{CandidateColumn, "whether it is a mixer candidate"},
	{"chain_p2sh_rule", "whether its chain of payouts fits the P2SH rule"},
	{"chain_mixer", "whether its chain of payouts counts as a mixer's"},
	{"chain_length", "length of its chain of payouts"},
	{"chain_median_gap", "median minutes between the steps of its chain"},
	{"chain_sweeper", "whether a sweeper feeds its chain"},
	{"chain_sweeper_inputs", "number of inputs of its chain's sweeper"},
	{"chain_sweeper_p2sh_outputs", "number of P2SH outputs of its chain's sweeper"},
	{"chain_sweeper_other_outputs", "number of other outputs of its chain's sweeper"},
	{"chain_back_length", "number of earlier steps in its chain"},
	{"chain_back_anomalies", "number of earlier steps in its chain that are no payouts"},
	{"chain_back_same_type", "number of earlier payouts in its chain to the input's type of address"},
	{"chain_back_other_type", "number of earlier payouts in its chain to another type of address"},
	{"chain_forward_length", "number of later steps in its chain"},
	{"chain_forward_anomalies", "number of later steps in its chain that are no payouts"},
	{"chain_forward_same_type", "number of later payouts in its chain to the input's type of address"},
	{"chain_forward_other_type", "number of later payouts in its chain to another type of address"},
}

// chainRow is a candidate's place in its chain.
type chainRow struct {
	*chainSums
	step int
}

// chainSums makes a candidate's columns cost the same however long its chain is.
type chainSums struct {
	// whole is the columns that all the chain's candidates share.
	whole []float32
	// before counts, ahead of each step and at the end: steps, anomalies,
	// payouts to the input's type, and other payouts.
	before [][4]int32
}

func sumChain(c *mixer.Chain) *chainSums {
	gap := unknown
	if minutes, ok := c.MedianGap(); ok {
		gap = float32(minutes)
	}
	var inputs, p2sh, other float32
	if c.Sweeper != nil {
		inputs = float32(len(c.Sweeper.In))
		for _, out := range c.Sweeper.Out {
			p2sh, other = p2sh+flag(out.Type() == script.P2SH), other+flag(out.Type() != script.P2SH)
		}
	}
	sums := &chainSums{
		whole:  []float32{1, flag(mixer.RuleOf(c.ID) == mixer.P2SH), flag(c.Mixer), float32(len(c.Steps)), gap, flag(c.Sweeper != nil), inputs, p2sh, other},
		before: make([][4]int32, len(c.Steps)+1),
	}
	for n, step := range c.Steps {
		counts := sums.before[n]
		switch counts[0]++; {
		case step.Payout == 0:
			counts[1]++
		case step.Types>>8 == step.Types&15:
			counts[2]++
		default:
			counts[3]++
		}
		sums.before[n+1] = counts
	}
	return sums
}

// chainRows places the candidates. One in a chain of each rule takes the P2SH
// rule's, unless only the other counts as a mixer's.
func (s *Source) chainRows(ctx context.Context, txs []schema.Transaction) (map[int]*chainRow, error) {
	places, chains, err := s.mixer.Places(ctx, s.view, txs)
	rows, sums := make(map[int]*chainRow, len(places)), make([]*chainSums, len(chains))
	for n, p := range places {
		if rows[p.Tx] != nil && (chains[places[n-1].Chain].Mixer || !chains[p.Chain].Mixer) {
			continue
		}
		if sums[p.Chain] == nil {
			sums[p.Chain] = sumChain(&chains[p.Chain])
		}
		rows[p.Tx] = &chainRow{sums[p.Chain], p.Step}
	}
	return rows, err
}

func (s *Source) writeChain(row []float32, b *batch, i int) {
	switch tx := &b.txs[i]; {
	case s.mixer.AnyCandidate(tx):
		c := b.chains[i]
		row = row[copy(row, c.whole):]
		for k, all := range c.before[len(c.before)-1] {
			row[k], row[4+k] = float32(c.before[c.step][k]), float32(all-c.before[c.step+1][k])
		}
	case s.mixer.Undecided(tx):
		for k := range row {
			row[k] = unknown
		}
	default:
		clear(row)
	}
}

// ChainColumns names the columns of ChainRows.
func ChainColumns() []string { return names(Chain) }

// ChainRows gives the chain features alone, for rows that bring their other
// features with them. The row of graph.None is unknown throughout.
func ChainRows(ctx context.Context, v *graph.View, txs []schema.Pos) (dataset.Matrix, error) {
	s, err := New(v, []string{Chain})
	if err != nil {
		return dataset.Matrix{}, err
	}
	found, err := s.Rows(ctx, slices.DeleteFunc(slices.Clone(txs), func(p schema.Pos) bool { return p == graph.None }))
	if err != nil {
		return dataset.Matrix{}, err
	}
	x := dataset.Matrix{Rows: len(txs), Cols: found.Cols, Data: slices.Repeat([]float32{unknown}, len(txs)*found.Cols)}
	for i, rest := 0, found.Data; i < len(txs); i++ {
		if txs[i] != graph.None {
			rest = rest[copy(x.Row(i), rest):]
		}
	}
	return x, nil
}

// Candidates says which transactions are mixer candidates, under either rule.
func (s *Source) Candidates(ctx context.Context, txs []schema.Pos) ([]bool, error) {
	candidates := make([]bool, len(txs))
	return candidates, s.scattered(ctx, txs, func(_ context.Context, b *batch, items []int) error {
		for i, item := range items {
			candidates[item] = s.mixer.AnyCandidate(&b.txs[i])
		}
		return nil
	})
}
