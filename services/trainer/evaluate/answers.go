package evaluate

import (
	"math"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

const confidenceBands = 10

// Answers compares the probability of each row's likeliest class with how often that class is right.
func Answers(y []int32, p dataset.Matrix, minConfidence float64) *assayv1.Answers {
	a, rows := &assayv1.Answers{MinConfidence: minConfidence}, float64(len(y))
	var bands [confidenceBands]struct{ rows, confidence, right float64 }
	var answered, right float64
	occurs := map[int32]bool{}
	for row, class := range Predicted(p) {
		confidence, hit := float64(p.Row(row)[class]), 0.0
		if occurs[y[row]] = true; class == y[row] {
			hit = 1
		}
		b := &bands[min(max(int(confidence*confidenceBands), 0), confidenceBands-1)]
		if b.rows, b.confidence, b.right = b.rows+1, b.confidence+confidence, b.right+hit; confidence >= minConfidence {
			answered, right = answered+1, right+hit
		}
	}
	for _, b := range bands {
		if b.rows > 0 {
			a.CalibrationError += math.Abs(b.confidence-b.right) / rows
			a.Bands = append(a.Bands, &assayv1.ConfidenceBand{Rows: int64(b.rows), Confidence: b.confidence / b.rows, Accuracy: b.right / b.rows})
		}
	}
	a.UnknownShare, a.Accuracy, a.ClassesTested = 1-answered/rows, ratio(right, answered), int32(len(occurs))
	return a
}
