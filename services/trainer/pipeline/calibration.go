package pipeline

import (
	"math"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/evaluate"
)

// Calibration turns a class's log-odds into those of its being right, by a rising
// line (Platt, 1999). A model that has one also learned a last class, of rows that
// no label covers, which lowers the others' odds and is never an answer.
type Calibration struct{ Slope, Shift float32 }

// LogOdds calibrates those of a class.
func (c Calibration) LogOdds(raw float64) float64 { return float64(c.Slope)*raw + float64(c.Shift) }

// logOdds sums the rivals, since a probability near 1 has lost its digits.
func logOdds(p []float32, class int) float64 {
	rivals := float64(math.SmallestNonzeroFloat32)
	for c, v := range p {
		if c != class {
			rivals += float64(v)
		}
	}
	return math.Log(max(float64(p[class]), math.SmallestNonzeroFloat32) / rivals)
}

// Calibrated turns the classifier's probabilities into the model's.
func (m *Model) Calibrated(p dataset.Matrix) dataset.Matrix {
	if m.Calibration == nil {
		return p
	}
	named := dataset.NewMatrix(p.Rows, p.Cols-1)
	for row := range p.Rows {
		all, sum, top := p.Row(row), 0.0, evaluate.Predicted(p.Slice(row, row+1))[0]
		for _, v := range all {
			sum += float64(v)
		}
		for class := range named.Cols {
			raw := math.Log(float64(all[class]) / (sum - float64(all[class])))
			if class == int(top) {
				raw = logOdds(all, class)
			}
			named.Row(row)[class] = float32(1 / (1 + math.Exp(-m.Calibration.LogOdds(raw))))
		}
	}
	return named
}

// Scored is the class whose probability is a row's score.
func (m *Model) Scored(p dataset.Matrix, row int) int {
	if m.Calibration != nil && m.GetCategory() == "" { // two classes need not be a no and a yes
		return int(evaluate.Predicted(p.Slice(row, row+1))[0])
	}
	return evaluate.Scored(p, row)
}

// Calibrate fits the line to a classifier's answers on rows that it has not
// seen. A weak prior holds it near to no change, where the answers are few or all right.
func Calibrate(p dataset.Matrix, y []int32) *Calibration {
	// The log-odds of each likeliest class, and 1 if it was right or else -1.
	odds, signs := make([]float64, p.Rows), make([]float64, p.Rows)
	for row := range p.Rows {
		class := evaluate.Predicted(dataset.Matrix{Rows: 1, Cols: p.Cols - 1, Data: p.Row(row)})[0]
		if odds[row], signs[row] = logOdds(p.Row(row), int(class)), -1; class == y[row] {
			signs[row] = 1
		}
	}
	best, least := Calibration{Slope: 1}, math.Inf(1)
	for slope := 0.2; slope < 3; slope *= 1.1 {
		for tenths := -30; tenths <= 30; tenths += 2 {
			c := Calibration{float32(slope), float32(tenths) / 10}
			loss := math.Pow(math.Log(slope), 2) + math.Pow(float64(c.Shift), 2)/2
			for row, raw := range odds {
				loss += math.Log1p(math.Exp(-signs[row] * c.LogOdds(raw)))
			}
			if loss < least {
				best, least = c, loss
			}
		}
	}
	return &best
}
