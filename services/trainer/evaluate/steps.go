package evaluate

import (
	"slices"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Rows that span more than maxSteps, as heights do, are scored in stepBins equal bins.
const maxSteps, stepBins = 60, 20

func byStep(y, predicted []int32, classes int, steps []int32) (scored []*assayv1.StepMetrics) {
	if len(steps) == 0 {
		return nil
	}
	first, last, width := int(slices.Min(steps)), int(slices.Max(steps)), 1
	if last-first >= maxSteps {
		width = (last-first)/stepBins + 1
	}
	bins := make([]outcomes, (last-first)/width+1)
	for i := range bins {
		bins[i] = make(outcomes, classes)
	}
	for row, step := range steps {
		bins[(int(step)-first)/width].add(y[row], predicted[row])
	}
	for i, bin := range bins {
		step := &assayv1.StepMetrics{First: int32(first + i*width), Last: int32(min(first+(i+1)*width-1, last)), Rows: int64(bin.sum().rows)}
		if step.Rows == 0 {
			continue
		}
		figures := make([]*assayv1.ClassMetrics, classes)
		for c, o := range bin {
			figures[c] = o.figures()
		}
		if step.F1 = summary(figures).MacroF1; classes == 2 {
			step.F1, step.Illicit = figures[positive].F1, new(figures[positive].Rows)
		}
		scored = append(scored, step)
	}
	return scored
}
