package network

import (
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/assay-btc/assay/internal/chart"
	"github.com/assay-btc/assay/internal/tabular"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// shown is a field of NetworkMeasures, as a column and, if it has a title, as a figure.
type shown struct {
	field, title string
	logarithmic  bool
}

func shownOf(r *assayv1.NetworkStudy) []shown {
	all := []shown{
		{"nodes", "Transactions", true},
		{"edges", "", false},
		{"density", "Density", true},
		{"diameter", "Sampled diameter", false},
		{"clustering", "Clustering coefficient", false},
		{"degree_correlation", "Out-in degree correlation", false},
		{"gini_in_degree", "Gini coefficient of in-degree", false},
		{"gini_out_degree", "Gini coefficient of out-degree", false},
		{"gini_amount", "Gini coefficient of amount", false},
	}
	for _, t := range r.GetTaints() {
		all = append(all, shown{"gini_taint_" + strings.ToLower(t.GetName()), "Gini coefficient of taint from " + t.GetName(), false})
	}
	return all
}

func (s shown) of(m *assayv1.NetworkMeasures) (float64, bool) {
	message := m.ProtoReflect()
	field := message.Descriptor().Fields().ByName(protoreflect.Name(s.field))
	return message.Get(field).Float(), !field.HasPresence() || message.Has(field)
}

// byPeriod starts a table that has some rows for each period.
func byPeriod(name string, r *assayv1.NetworkStudy, rows int, columns ...tabular.Column) tabular.Table {
	return tabular.Table{Name: name, Rows: rows * len(r.GetPeriods()), Columns: append([]tabular.Column{
		tabular.Word("period", func(i int) []byte { return []byte(r.GetPeriods()[i/rows].GetPeriod()) }),
		tabular.Int("to", func(i int) int64 { return r.GetPeriods()[i/rows].GetTo() }),
	}, columns...)}
}

func measureTable(r *assayv1.NetworkStudy) tabular.Table {
	n := len(r.GetPeriods()[0].GetNetworks())
	at := func(i int) *assayv1.NetworkMeasures { return r.GetPeriods()[i/n].GetNetworks()[i%n] }
	t := byPeriod("measures", r, n,
		tabular.Word("network", func(i int) []byte { return []byte(at(i).GetName()) }),
		tabular.Int("origins", func(i int) int64 { return at(i).GetOrigins() }),
		tabular.Int("samples", func(i int) int32 { return at(i).GetSamples() }))
	for _, s := range shownOf(r) {
		t.Columns = append(t.Columns, tabular.Float(s.field, func(i int) (float64, bool) { return s.of(at(i)) }))
	}
	return t
}

func taintTable(r *assayv1.NetworkStudy) tabular.Table {
	n := len(r.GetTaints())
	at := func(i int) *assayv1.NetworkTaint { return r.GetPeriods()[i/n].GetTaints()[i%n] }
	return byPeriod("taint", r, n,
		tabular.Word("set", func(i int) []byte { return []byte(at(i).GetName()) }),
		tabular.Int("seeded_sat", func(i int) int64 { return at(i).GetSeededSat() }),
		tabular.Int("unspent_sat", func(i int) int64 { return at(i).GetUnspentSat() }),
		tabular.Int("fees_sat", func(i int) int64 { return at(i).GetFeesSat() }),
		tabular.Int("transactions", func(i int) int64 { return at(i).GetTransactions() }))
}

func seedTable(starts []string, s *seeds) tabular.Table {
	return tabular.Table{Name: "seeds", Rows: len(starts), Columns: []tabular.Column{
		tabular.Text("seed", func(i int) string { return starts[i] }),
		tabular.Bool("in_graph", func(i int) bool { return s.known[i] }),
	}}
}

func figures(r *assayv1.NetworkStudy) []chart.Figure {
	periods := r.GetPeriods()
	x := chart.Axis{Label: "Period", Whole: true, Min: 0.5, Max: float64(len(periods)) + 0.5}
	if first := periods[0].GetPeriod(); first != "1" {
		x.Label = "Month: 1 is " + first
	}
	series := func(name string, y func(*assayv1.NetworkPeriod) float64) chart.Series {
		s := chart.Series{Name: name, Muted: name == wholeSet}
		for i, p := range periods {
			s.X, s.Y = append(s.X, float64(i+1)), append(s.Y, y(p))
		}
		return s
	}
	var taints chart.Lines
	for i, t := range r.GetTaints() {
		taints = append(taints, series(t.GetName(), func(p *assayv1.NetworkPeriod) float64 { return float64(p.GetTaints()[i].GetUnspentSat()) / 1e8 }))
	}
	all := []chart.Figure{{Name: "taint", Title: "Tainted coins that are unspent", X: x, Y: chart.Axis{Label: "BTC"}, Marks: taints}}
	for _, s := range slices.DeleteFunc(shownOf(r), func(s shown) bool { return s.title == "" }) {
		var lines chart.Lines
		for i, m := range periods[0].GetNetworks() {
			lines = append(lines, series(m.GetName(), func(p *assayv1.NetworkPeriod) float64 {
				switch value, ok := s.of(p.GetNetworks()[i]); {
				case !ok:
					return math.NaN()
				case s.logarithmic:
					return math.Log10(value)
				default:
					return value
				}
			}))
		}
		// The whole network comes last, so that P and Z have the same colours in every figure.
		f := chart.Figure{Name: strings.ReplaceAll(s.field, "_", "-"), Title: s.title, X: x, Marks: append(lines[1:], lines[0])}
		if s.logarithmic {
			f.Y.Label = "log10"
		}
		all = append(all, f)
	}
	return all
}
