package kernel

// View is a matrix within a slice: Row and Col are the distances to the next row and column.
type View struct {
	Data     []float32
	Row, Col int
}

// Rows views rows that start a distance apart.
func Rows(data []float32, distance int) View { return View{data, distance, 1} }

// T is the transpose.
func (v View) T() View { return View{v.Data, v.Col, v.Row} }

// From starts at a row and a column.
func (v View) From(row, col int) View { return View{v.Data[row*v.Row+col*v.Col:], v.Row, v.Col} }

// At is the first n values of a row. Col must be 1.
func (v View) At(row, n int) []float32 { return v.Data[row*v.Row:][:n] }

// panelCols is the width of the widest tile.
const panelCols = 32

// Panels is a product's right side, cut into strips of columns that each stay
// in the first cache. That pays where it is wide and used many times.
type Panels struct {
	data []float32
	k, n int
}

// Pack copies b, which is k×n, into memory of that size.
func Pack(memory []float32, b View, k, n int) Panels {
	for j := 0; j < n; j += panelCols {
		cols := min(panelCols, n-j)
		for p := range k {
			to, from := memory[j*k+p*cols:][:cols], b.From(p, j).Data
			if b.Col == 1 {
				copy(to, from)
				continue
			}
			for c := range to {
				to[c] = from[c*b.Col]
			}
		}
	}
	return Panels{memory, k, n}
}

// Product adds a·b to the first m rows of c, whose Col must be 1.
func (b Panels) Product(c, a View, m int) {
	for j := 0; j < b.n; j += panelCols {
		cols := min(panelCols, b.n-j)
		product(c.From(0, j), a, Rows(b.data[j*b.k:], cols), m, b.k, cols, true)
	}
}
