package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// exercise runs every routine on seeded values of a seeded shape.
func exercise(seed uint64) map[string][]float32 {
	r := rand.New(rand.NewPCG(seed, 0))
	random := func(n int) []float32 {
		x := make([]float32, n)
		for i := range x {
			x[i] = float32(r.NormFloat64())
		}
		return x
	}
	rows, k, width, heads := 1+r.IntN(20), 1+r.IntN(20), 1+r.IntN(70), 1+r.IntN(3)
	if seed%2 == 0 {
		width = 8 * (1 + r.IntN(4))
	}
	cols := heads * width
	a, b, out := random(rows*cols), random(rows*cols), map[string][]float32{}
	// A result has values after its end, which must stay as they are.
	result := func(name string, n int) []float32 {
		out[name] = random(n + 32)
		return out[name][:n]
	}
	Product(result("product", rows*cols), random(rows*k), random(k*cols), rows, k, cols)
	TransposedProduct(result("transposed", k*cols), random(rows*k), a, k, rows, cols)
	for name, f := range map[string]Activation{"relu": ReLU, "elu": ELU, "tanh": Tanh} {
		y, d := slices.Clone(a), slices.Clone(b)
		y[0], y[len(y)-1] = 1000, -1000
		f.Apply(y)
		f.Back(d, y)
		out[name] = append(y, d...)
	}
	Exp(result("exp", len(a)))
	Add(result("add", len(a)), a)
	Mask{r.Uint64(), 0.6}.Apply(result("mask", len(a)), a, r.IntN(1<<30))
	MixColumns(result("mix columns", len(a)), a, b, random(cols), random(cols), random(cols))
	MixRows(result("mix rows", len(a)), a, b, random(rows), random(rows), random(rows))
	SumColumns(result("column sums", cols), result("column dots", cols), a, b)
	SumRows(result("row sums", rows), result("row dots", rows), a, b)
	squares := result("squares", len(a))
	Exp(squares)
	Adam(result("adam", len(a)), a, result("means", len(a)), squares, 0.1, 0.2, 0.3)
	Pack(make([]float32, k*cols), Rows(random(k*cols), k).T(), k, cols).Product(Rows(result("panels", rows*(cols+3)), cols+3), Rows(random(rows*k), k), rows)
	gates, before, cell := result("gates", 4*cols), random(cols), result("cell", cols)
	gates[0], gates[len(gates)-1] = 1000, -1000
	Cell(gates, before, cell, result("hidden", cols))
	out["activated"] = slices.Clone(gates)
	CellBack(gates, before, cell, random(cols), result("cell gradient", cols))
	g := Edges{Heads: heads, Width: width}
	for range k {
		g.To, g.From = append(g.To, r.Int32N(int32(rows))), append(g.From, r.Int32N(int32(rows)))
	}
	g.Carry(result("carry", len(a)), a, random(k*heads))
	g.Dots(result("dots", k*heads), a, b)
	return out
}

// It swaps the routines, so no test of this package is parallel.
func TestAssemblyAgreesWithItsTwin(t *testing.T) {
	if supported() == nil {
		t.Skip("this processor has only the twins")
	}
	best := fast
	defer func() { fast = best }()
	for seed := range uint64(200) {
		fast = vectors{}
		want := exercise(seed)
		fast = best
		got := exercise(seed)
		for name, values := range want {
			for i, v := range values {
				if miss := math.Abs(float64(v - got[name][i])); !(miss <= 2e-5*(1+math.Abs(float64(v)))) {
					t.Fatalf("seed %d, %s, value %d: %g, not %g", seed, name, i, got[name][i], v)
				}
			}
		}
		for _, fast = range supported()[1:] {
			require.Equal(t, got, exercise(seed), "AVX2 and AVX-512 give the same bits")
		}
	}
}

func TestMasksDropTheirShareIndependently(t *testing.T) {
	const n, rate = 200_000, 0.6
	ones := slices.Repeat([]float32{1}, n)
	a, b := make([]float32, n), make([]float32, n)
	Mask{1 << 32, rate}.Apply(a, ones, 0)
	Mask{2 << 32, rate}.Apply(b, ones, 0)
	meanProduct := func(x, y []float32) (mean float64) {
		for i := range y {
			mean += float64(x[i]*y[i]) / float64(len(y))
		}
		return mean
	}
	require.InDelta(t, 1, meanProduct(a, ones), 0.01)
	require.InDelta(t, 1/(1-rate), meanProduct(a, a), 0.03)
	require.InDelta(t, 1, meanProduct(a, b), 0.02)
	for _, lag := range []int{1, 2, 8, 64, 169} {
		require.InDelta(t, 1, meanProduct(a, a[lag:]), 0.025, "lag %d", lag)
	}
}

func TestAnEdgeOutsideItsMatrixPanics(t *testing.T) {
	m := make([]float32, 16)
	for _, row := range []int32{-1, 2} {
		require.Panics(t, func() { Edges{[]int32{row}, []int32{0}, 1, 8}.Carry(m, m, m) })
		require.Panics(t, func() { Edges{[]int32{0}, []int32{row}, 1, 8}.Dots(m, m, m) })
	}
}
