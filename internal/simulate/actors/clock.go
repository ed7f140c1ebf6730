package actors

import "github.com/assay-btc/assay/internal/simulate/draw"

const (
	minute    = 60
	firstTime = 1_704_067_200 // the start of 2024

	// spareBlocks may follow the planned tip, for a fork or after overweight blocks.
	spareBlocks = 16
	// quietBlocks at the end have no plots, so everyday transactions can make the total exact.
	quietBlocks = 30
)

// blockTimes spaces blocks 4 to 16 minutes apart. At most one in eight is dated
// up to 2 minutes before its parent, so a block is never over 34 minutes after its parent.
func blockTimes(r draw.Source, blocks int) []uint32 {
	times := make([]uint32, blocks)
	now := uint32(firstTime)
	for h := range times {
		now += uint32(r.Between(4*minute, 16*minute))
		times[h] = now
		if h%8 == 7 && r.OneIn(3) {
			times[h] = times[h-1] - uint32(r.Between(1, 2*minute))
		}
	}
	return times
}

// heightAfter returns the first height, from height on, that is dated at least
// wait seconds after it. If the calendar ends first, the result lies beyond it.
func (w *World) heightAfter(height, wait int) int {
	h := height
	for h < len(w.calendar) && w.times[h] < w.times[height]+uint32(wait) {
		h++
	}
	return h
}

// at books an event for this block or a later one. It reports false if the calendar ends before.
func (w *World) at(height int, event func()) bool {
	if height >= len(w.calendar) {
		return false
	}
	w.calendar[height] = append(w.calendar[height], event)
	return true
}
