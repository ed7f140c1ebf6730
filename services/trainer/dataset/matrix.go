package dataset

import (
	"math"
	"slices"
)

// Matrix is row-major. NaN is a missing value.
type Matrix struct {
	Rows, Cols int
	Data       []float32
}

// NewMatrix returns one of zeros.
func NewMatrix(rows, cols int) Matrix { return Matrix{rows, cols, make([]float32, rows*cols)} }

// Row shares the matrix's memory.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols : (i+1)*m.Cols] }

// Slice is the rows from one up to another. It shares the matrix's memory.
func (m Matrix) Slice(from, to int) Matrix {
	return Matrix{to - from, m.Cols, m.Data[from*m.Cols : to*m.Cols]}
}

// Take copies some rows.
func (m Matrix) Take(rows []int32) Matrix {
	taken := NewMatrix(len(rows), m.Cols)
	for i, row := range rows {
		copy(taken.Row(i), m.Row(int(row)))
	}
	return taken
}

// Beside copies two matrices of as many rows into one, with m's columns first.
func (m Matrix) Beside(right Matrix) Matrix {
	both := NewMatrix(m.Rows, m.Cols+right.Cols)
	for i := range m.Rows {
		copy(both.Row(i)[copy(both.Row(i), m.Row(i)):], right.Row(i))
	}
	return both
}

// Above is a matrix with more rows after m's, whose memory it may take over.
func (m Matrix) Above(more Matrix) Matrix {
	return Matrix{m.Rows + more.Rows, more.Cols, append(m.Data, more.Data...)}
}

// Finite says that no value is missing or infinite.
func Finite(values ...float32) bool {
	const exponent = 0xff << 23
	return !slices.ContainsFunc(values, func(v float32) bool { return math.Float32bits(v)&exponent == exponent })
}
