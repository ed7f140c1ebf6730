package actors

import "github.com/assay-btc/assay/internal/simulate/truth"

const (
	// firstPlot is a height by which the pools have sold enough to fund plots.
	firstPlot = maturity + 20
	// shortPlot is the most blocks that any plot without a peel chain takes.
	shortPlot = 40
)

// schedulePlots books every plot. Each kind appears even on the smallest chain,
// and beyond that in proportion to the transactions.
func (w *World) schedulePlots() {
	for i := range w.share(2, 40_000) {
		w.scheduleRound(w.mixerRound(i))
	}
	for i := range w.share(len(flaws), 30_000) {
		w.scheduleRound(w.lookAlikeRound(flaws[i%len(flaws)]))
	}
	for i, thief := range w.named[truth.Thief] {
		w.scheduleTheft(thief, i)
	}
	for _, plot := range []struct {
		least, every int
		start        func() bool
	}{
		{3, 2_000, w.whirlpool},
		{2, 30_000, w.wasabi1},
		{2, 15_000, w.wasabi2},
		{2, 6_000, w.joinMarket},
		{3, 5_000, w.equalPayout},
		{2, 8_000, w.rareScripts},
	} {
		for range w.share(plot.least, plot.every) {
			w.attempt(w.shortPlotHeight(), plot.start)
		}
	}
}

// share is least, plus one for every so many transactions.
func (w *World) share(least, every int) int { return least + int(w.config.Transactions)/every }

func (w *World) shortPlotHeight() int { return w.rand.Between(firstPlot, len(w.calendar)-shortPlot-1) }

// attempt starts a plot at height or, while no exchange can fund it, in one of the next blocks.
func (w *World) attempt(height int, start func() bool) {
	if height+shortPlot >= len(w.calendar) {
		return
	}
	w.at(height, func() {
		if !start() {
			w.attempt(height+1, start)
		}
	})
}

// soon books the next act of a short plot.
func (w *World) soon(act func()) { w.at(w.height+w.rand.Below(12), act) }
