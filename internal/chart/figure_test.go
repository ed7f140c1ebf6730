package chart

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

// texts parses a figure's SVG, and lists what it says.
func texts(t *testing.T, f Figure) []string {
	file, err := f.Render("svg")
	require.NoError(t, err)
	require.NotContains(t, string(file), "NaN")
	var svg struct {
		Texts  []string `xml:"g>text"`
		Turned []string `xml:"g>g>text"`
	}
	require.NoError(t, xml.Unmarshal(file, &svg))
	return append(svg.Texts, svg.Turned...)
}

func TestTextStaysText(t *testing.T) {
	t.Parallel()
	const given, shown = "</text><b>&%s$x$\x00\n\xff", "</text><b>&%s$x$  \ufffd"
	points := []Series{{Name: given, X: []float64{0, 1}, Y: []float64{1, 2}}}
	for marks, want := range map[*Figure]int{
		{Marks: Lines(points)}:                                 4,
		{Marks: Scatter(points)}:                               4,
		{Marks: Bars{{given, 1}}}:                              4,
		{Marks: Waterfall{Steps: Bars{{given, 1}}}}:            4,
		{Marks: Beeswarm{{given, []float64{1}, []float64{2}}}}: 4,
		{Marks: Network{Nodes: []NetworkNode{{Label: given}}}}: 4,
		{Marks: HeatMap{Rows: []string{given}, Columns: []string{given}, Values: [][]float64{{1}}, Text: func(int, int) string { return given }}}: 6,
	} {
		found := 0
		for _, text := range texts(t, Figure{Title: given, X: Axis{Label: given}, Y: Axis{Label: given}, Marks: marks.Marks}) {
			if text == shown || text == shown+" " {
				found++
			}
		}
		require.Equal(t, want, found, "%T", marks.Marks)
	}
}

func TestEmptyAndMissingValuesAreDrawn(t *testing.T) {
	t.Parallel()
	nan, inf := math.NaN(), math.Inf(1)
	odd := []Series{{X: []float64{1, 2, inf}, Y: []float64{nan, 5, 1}}, {Name: "none"}}
	for _, marks := range []Marks{
		nil, Lines{}, Lines(odd), Scatter(odd), Bars{}, Bars{{"a", nan}, {"b", 0}, {"c", -1}}, HeatMap{},
		HeatMap{Rows: []string{"a"}, Columns: []string{"b", "c"}, Values: [][]float64{{nan, 3}}},
		Waterfall{}, Waterfall{1, Bars{{"a", nan}, {"b", 0}, {"c", inf}}}, Beeswarm{}, Network{},
		Beeswarm{{}, {"a", []float64{0, nan, 0, inf}, []float64{nan, 1, inf, 2}}},
		Network{make([]NetworkNode, 4), []NetworkLink{{0, 0, 1}, {0, 1, nan}, {2, 3, 0}}},
	} {
		f := Figure{Title: "Title", Marks: marks}
		require.Contains(t, texts(t, f), "Title")
		file, err := f.Render("PNG")
		require.NoError(t, err)
		size, err := png.DecodeConfig(bytes.NewReader(file))
		require.NoError(t, err)
		require.Equal(t, 1008, size.Width)
	}
}

func TestMistakesAreRefused(t *testing.T) {
	t.Parallel()
	_, err := Figure{}.Render("gif")
	require.ErrorContains(t, err, "svg or png")
	_, err = Figure{Marks: Lines{{X: []float64{1}}}}.Render("svg")
	require.ErrorContains(t, err, "1 x values and 0 y values")
	_, err = Figure{Marks: HeatMap{Rows: []string{"a"}}}.Render("svg")
	require.ErrorContains(t, err, "a value for each cell")
	_, err = Figure{Marks: Waterfall{Base: math.NaN()}}.Render("svg")
	require.ErrorContains(t, err, "cannot start from NaN")
	_, err = Figure{Marks: Beeswarm{{Effects: []float64{1}}}}.Render("svg")
	require.ErrorContains(t, err, "1 effects and 0 values")
	_, err = Figure{Marks: Network{Links: []NetworkLink{{0, 1, 1}}}}.Render("svg")
	require.ErrorContains(t, err, "no link from 0 to 1")
}

func TestTicksAreRound(t *testing.T) {
	t.Parallel()
	labels := func(a Axis, low, high float64) (all []string) {
		for _, tick := range a.ticks(low, high) {
			all = append(all, tick.Label)
		}
		return all
	}
	require.Equal(t, []string{"0", "0.2", "0.4", "0.6", "0.8", "1"}, labels(Axis{}, 0, 1))
	require.Equal(t, []string{"-0.1", "0", "0.1", "0.2", "0.3"}, labels(Axis{}, -0.15, 0.3))
	require.Equal(t, []string{"35", "36"}, labels(Axis{Whole: true}, 35, 36))
	require.Equal(t, []string{"800,000", "850,000", "900,000", "950,000"}, labels(Axis{Whole: true}, 790_001, 960_000))
}
