package nonces

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/study"
)

const hexDigits = "0123456789abcdef"

// tally is a period's frequency test.
type tally struct {
	study.Period
	counts [digits][values]int
	// log10P is corrected for all the study's tests, by Bonferroni's rule.
	log10P [digits][values]float64
	excess [digits][values]bool
}

func (t *tally) blocks() int { return t.End - t.Start }

// log10Tail is of the chance that a fair digit has one value at least k times
// in n. It stays exact where the chance itself would underflow.
func log10Tail(k, n int) float64 {
	if k*values <= n {
		return 0 // no excess
	}
	sum := 1.0
	for i, term := k, 1.0; i < n && term > 1e-17; i++ {
		term *= float64(n-i) / float64(i+1) / (values - 1)
		sum += term
	}
	return (distuv.Binomial{N: float64(n), P: 1.0 / values}.LogProb(float64(k)) + math.Log(sum)) / math.Ln10
}

// test asks of every value of every digit in every period whether it is too frequent.
func test(nonces []Nonce, periods []study.Period, alpha float64) []tally {
	tallies := make([]tally, len(periods))
	correction := math.Log10(float64(len(periods) * digits * values))
	for i, p := range periods {
		t := &tallies[i]
		t.Period = p
		for d := range digits {
			for _, n := range nonces[p.Start:p.End] {
				t.counts[d][n.digit(d)]++
			}
			for v, k := range t.counts[d] {
				t.log10P[d][v] = min(0, log10Tail(k, t.blocks())+correction)
				t.excess[d][v] = t.log10P[d][v] < math.Log10(alpha)
			}
		}
	}
	return tallies
}

// pool gives the values of a digit that are in excess in any of some periods,
// the most frequent first, the blocks that have them, and the best evidence.
func pool(run []tally, digit int) (found string, blocks int, log10P float64) {
	var counts [values]int
	var excess []int
	for v := range values {
		flagged := false
		for i := range run {
			counts[v] += run[i].counts[digit][v]
			flagged, log10P = flagged || run[i].excess[digit][v], min(log10P, run[i].log10P[digit][v])
		}
		if flagged {
			excess = append(excess, v)
		}
	}
	slices.SortStableFunc(excess, func(a, b int) int { return counts[b] - counts[a] })
	for _, v := range excess {
		found, blocks = found+hexDigits[v:v+1], blocks+counts[v]
	}
	return found, blocks, log10P
}

// anomalies joins consecutive periods in which a digit fails the test.
func anomalies(h *Headers, tallies []tally) (all []*assayv1.NonceAnomaly) {
	for d := range digits {
		for start, end := 0, 0; start < len(tallies); start = end + 1 {
			for end = start; end < len(tallies) && slices.Contains(tallies[end].excess[d][:], true); {
				end++
			}
			if end > start {
				all = append(all, anomaly(h, tallies[start:end], d))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *assayv1.NonceAnomaly) int { return cmp.Compare(a.GetLog10P(), b.GetLog10P()) })
	return all
}

func anomaly(h *Headers, run []tally, digit int) *assayv1.NonceAnomaly {
	first, last := &run[0], &run[len(run)-1]
	found, blocks, log10P := pool(run, digit)
	a := &assayv1.NonceAnomaly{
		Digit: int32(digit + 1), Values: found, Log10P: log10P,
		FirstPeriod: first.Name, LastPeriod: last.Name, From: h.height(first.Start), To: h.height(last.End - 1),
		Blocks: int64(last.End - first.Start), Share: float64(blocks) / float64(last.End-first.Start), Chance: float64(len(found)) / values,
	}
	switch {
	case digit == pDigit && found[0] <= '3':
		a.Set = new("P")
	case digit == zDigit && found[0] == '0':
		a.Set = new("Z")
	}
	return a
}
