package trees

// accumulate sums some rows' pairs by each of a group's columns.
func accumulate(sums *[groupSize][256]pair, words []uint64, rows []int32, pairs []pair) {
	*sums, pairs = [groupSize][256]pair{}, pairs[:len(rows)]
	for i, row := range rows {
		bins, p := words[row], pairs[i]
		sums[0][uint8(bins)] += p
		sums[1][uint8(bins>>8)] += p
		sums[2][uint8(bins>>16)] += p
		sums[3][uint8(bins>>24)] += p
		sums[4][uint8(bins>>32)] += p
		sums[5][uint8(bins>>40)] += p
		sums[6][uint8(bins>>48)] += p
		sums[7][bins>>56] += p
	}
}

func subtract(from, part *[256]pair, bins int) {
	for bin, p := range part[:bins] {
		from[bin] -= p
	}
	from[missingBin] -= part[missingBin]
}

// scan adds the bins to left, one by one, and finds where the two sides' score
// is highest and each has the least curvature. The bin is -1 if none beats the
// given score.
func scan(sums []pair, left, whole pair, least int64, l2, score float64) (bin int, _ pair, _ float64) {
	most, best := whole.curvature()-least, left
	slope, curvature := whole.gradient(), float64(whole.curvature())+2*l2
	bin = -1
	for i, p := range sums {
		left += p
		if left.curvature() < least {
			continue
		}
		if left.curvature() > most {
			break
		}
		gl, hl := left.gradient(), float64(left.curvature())+l2
		gr, hr := slope-gl, curvature-hl
		if over, under := gl*gl*hr+gr*gr*hl, hl*hr; over > score*under && p != 0 {
			bin, best, score = i, left, over/under
		}
	}
	return bin, best, score
}
