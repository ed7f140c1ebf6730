package nonces

import (
	"fmt"
	"strings"

	"github.com/assay-btc/assay/internal/chart"
	"github.com/assay-btc/assay/internal/tabular"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func blockTable(h *Headers) tabular.Table {
	return tabular.Table{Name: "blocks", Rows: len(h.Nonces), Columns: []tabular.Column{
		tabular.MaybeInt("height", func(i int) (int64, bool) { return h.From + int64(i), h.From >= 0 }),
		tabular.Word("hash", func(i int) []byte { return []byte(h.Hashes[i].String()) }),
		tabular.Int("time", func(i int) int64 { return h.Times[i] }),
		// The prefix keeps a spreadsheet from reading 1234e567 as a number.
		tabular.Word("nonce", func(i int) []byte { return fmt.Appendf(nil, "0x%08x", h.Nonces[i]) }),
		tabular.Bool("p", func(i int) bool { return h.Nonces[i].P() }),
		tabular.Bool("z", func(i int) bool { return h.Nonces[i].Z() }),
	}}
}

func frequencyTable(tallies []tally) tabular.Table {
	of := func(i int) *tally { return &tallies[i/values/digits] }
	digit := func(i int) int { return i / values % digits }
	return tabular.Table{Name: "frequencies", Rows: len(tallies) * digits * values, Columns: []tabular.Column{
		tabular.Word("period", func(i int) []byte { return []byte(of(i).Name) }),
		tabular.Int("digit", func(i int) int { return digit(i) + 1 }),
		tabular.Word("value", func(i int) []byte { return []byte{hexDigits[i%values]} }),
		tabular.Int("blocks", func(i int) int { return of(i).counts[digit(i)][i%values] }),
		tabular.Float("expected", func(i int) (float64, bool) { return float64(of(i).blocks()) / values, true }),
		tabular.Float("log10_p", func(i int) (float64, bool) { return of(i).log10P[digit(i)][i%values], true }),
		tabular.Bool("excess", func(i int) bool { return of(i).excess[digit(i)][i%values] }),
	}}
}

func figures(tallies []tally, r *assayv1.NonceStudy) []chart.Figure {
	var periods []string
	for i := range tallies {
		periods = append(periods, tallies[i].Name)
	}
	digitNames, valueNames := strings.Split("12345678", ""), strings.Split(hexDigits, "")
	overall := heatMap(digitNames, valueNames, func(d, v int) (share float64) {
		for i := range tallies {
			share += 100 * float64(tallies[i].counts[d][v]) / float64(r.GetBlocks())
		}
		return share
	})
	overall.Text = func(d, v int) string { return fmt.Sprintf("%.0f", overall.Values[d][v]) }
	byPeriod := func(name, set string, d int) chart.Figure {
		return chart.Figure{
			Name: name, Title: fmt.Sprintf("Digit %d (%s): %% of each period's blocks; chance is 6.25", d+1, set),
			X: chart.Axis{Label: "Period"}, Y: chart.Axis{Label: "Value"},
			Marks: heatMap(valueNames, periods, func(v, p int) float64 { return 100 * float64(tallies[p].counts[d][v]) / float64(tallies[p].blocks()) }),
		}
	}
	return []chart.Figure{
		{Name: "heat-map", Title: "Digits of the nonce: % of blocks; chance is 6.25", X: chart.Axis{Label: "Value"}, Y: chart.Axis{Label: "Digit, in stored order"}, Marks: overall},
		byPeriod("digit-1", "P is 0 to 3", pDigit), byPeriod("digit-7", "Z is 0", zDigit),
	}
}

// heatMap shades percentages, on a scale wide enough that noise stays pale.
func heatMap(rows, columns []string, percent func(row, column int) float64) chart.HeatMap {
	m := chart.HeatMap{Rows: rows, Columns: columns, Values: make([][]float64, len(rows)), Max: 25}
	for i := range rows {
		for j := range columns {
			m.Values[i] = append(m.Values[i], percent(i, j))
			m.Max = max(m.Max, m.Values[i][j])
		}
	}
	return m
}
