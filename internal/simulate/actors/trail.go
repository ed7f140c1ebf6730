package actors

// The mixer rule's numbers.
const (
	shortestChain = 53
	peelRatio     = 5
	sweeperInputs = 5
	lastAnomaly   = 4
)

// mostPeels keeps chains that nobody planted far below shortestChain.
const mostPeels = 24

// trail bounds the chain that the mixer rule could follow into a coin. It
// ignores script types and counts only anomalies in a row, so it can overstate
// a chain but never understate one.
type trail struct {
	peels     uint8
	anomalies uint8
}

// followTrail returns the trail that the draft's largest output carries on, and
// that output's value. A draft that would make an unplanted chain too long gets
// a third output, and so is no candidate.
func (w *World) followTrail() (onward trail, largest int64) {
	d := &w.draft
	if len(d.inputs) >= sweeperInputs && len(d.outputs) <= 2 {
		return trail{}, 0
	}
	onward.anomalies = lastAnomaly
	for i := range d.inputs {
		if t := d.inputs[i].trail; t.peels > 0 {
			onward = trail{max(onward.peels, t.peels), min(onward.anomalies, t.anomalies)}
		}
	}
	for i := range d.outputs {
		largest = max(largest, d.outputs[i].value)
	}
	if len(d.inputs) == 1 && d.inputs[0].Value > btc && len(d.outputs) == 2 &&
		largest >= peelRatio*min(d.outputs[0].value, d.outputs[1].value) {
		if d.planted || onward.peels < mostPeels {
			return trail{peels: onward.peels + 1}, largest
		}
		w.note()
	}
	if onward.anomalies++; onward.anomalies >= lastAnomaly {
		return trail{}, 0
	}
	return onward, largest
}
