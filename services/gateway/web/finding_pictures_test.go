package web

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway/web/picture"
)

func TestAFoldedChainHasEveryStepAndCoin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, length := range []int{1, 2, 8, 9, 10, 60, 500, 501, 900} {
		m := &assayv1.MixerEvidence{Length: int64(length), Sweeper: &assayv1.Sweeper{Txid: "sweeper"}}
		d, swept := new(assayv1.FindingDetails), int64(0)
		for n := 1; n <= length; n++ {
			step := &assayv1.FindingStep{Number: int64(n), Address: new(fmt.Sprint("r", n)), ValueSat: 1 + random.Int64N(1000), RemainderSat: 1e6}
			if m.PaidSat += step.GetValueSat(); n < 500 || n == length {
				d.Steps = append(d.Steps, step)
			}
			if n <= 500 {
				d.Deposits, m.Deposits, swept = append(d.Deposits, step), append(m.Deposits, ""), swept+step.GetValueSat()
			}
		}
		thief := d.GetSteps()[random.IntN(len(d.GetSteps()))].GetAddress()
		v := &findingView{
			findingRow: findingRow{&assayv1.Finding{Kind: "mixer", Evidence: &assayv1.Evidence{Detail: &assayv1.Evidence_Mixer{Mixer: m}}}},
			Details:    d, labels: map[string][]*assayv1.Label{thief: {{Label: "thief", Illicit: true}}},
		}
		p := v.chainPicture()
		var in, out int64
		for _, l := range p.Lines {
			switch {
			case strings.HasPrefix(l.To.Name, "Sweeper"):
				in += l.Value
			case strings.Contains(strings.ToLower(l.To.Name), "step"):
				require.InDelta(t, 1e6, l.Value, 1000, "the chain carries its remainder")
			default:
				out += l.Value
			}
		}
		steps := 0
		for _, b := range p.Boxes {
			var folded int
			if _, err := fmt.Sscanf(b.Name, "%d more step", &folded); err == nil {
				steps += folded
			} else if strings.HasPrefix(b.Name, "Step") {
				steps++
			}
		}
		require.Equal(t, []int64{swept, m.GetPaidSat(), int64(length)}, []int64{in, out, int64(steps)})
		require.Less(t, len(p.Boxes), 40)
		require.True(t, slices.ContainsFunc(p.Boxes, func(b *picture.Box) bool { return b.Name == "thief" }), "an illicit recipient is never folded away")
	}
}
