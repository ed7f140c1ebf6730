package linear

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// kernel is a row's likeness to each landmark: exp(-gamma × squared distance).
type kernel struct {
	landmarks dataset.Matrix
	gamma     float32
	lengths   []float32 // the landmarks', squared
}

func newKernel(landmarks dataset.Matrix, gamma float32) *kernel {
	k := &kernel{landmarks: landmarks, gamma: gamma}
	for i := range landmarks.Rows {
		k.lengths = append(k.lengths, squaredLength(landmarks.Row(i)))
	}
	return k
}

func (k *kernel) values(x dataset.Matrix) dataset.Matrix {
	out := products(x, k.landmarks)
	for row := range x.Rows {
		length, values := squaredLength(x.Row(row)), out.Row(row)
		for i, product := range values {
			// Far rows get 0, since tiny floats are slow, and so do those that overflow.
			values[i] = 0
			if power := k.gamma * (length + k.lengths[i] - 2*product); power < 40 {
				values[i] = float32(math.Exp(-float64(max(power, 0))))
			}
		}
	}
	return out
}

func squaredLength(row []float32) float32 {
	return blas32.Implementation().Sdot(len(row), row, 1, row, 1)
}

// products has the dot product of each row of a with each row of b.
func products(a, b dataset.Matrix) dataset.Matrix {
	out := dataset.NewMatrix(a.Rows, b.Rows)
	blas32.Implementation().Sgemm(blas.NoTrans, blas.Trans, a.Rows, b.Rows, a.Cols, 1, a.Data, a.Cols, b.Data, b.Cols, 0, out.Data, out.Cols)
	return out
}

// scaleGamma is 1 over the sum of the columns' variances.
func scaleGamma(x dataset.Matrix) float64 {
	means, squares := make([]float64, x.Cols), 0.0
	for row := range x.Rows {
		for column, v := range x.Row(row) {
			off := float64(v) - means[column]
			means[column] += off / float64(row+1)
			squares += off * (float64(v) - means[column])
		}
	}
	return 1 / max(squares/float64(x.Rows), 1e-9)
}
