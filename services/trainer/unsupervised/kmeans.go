package unsupervised

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/services/trainer/learn"
)

const (
	maxRounds = 300
	// span is the rows that a thread takes at a time.
	span = 4096
)

// Scattered picks k points to start from, by k-means++, or fewer if there are
// not that many different ones.
func Scattered(x Points, k int, seed uint64) Points {
	random := rand.New(rand.NewPCG(seed, 0))
	centres, away := Points{Width: x.Width}, slices.Repeat([]float64{math.Inf(1)}, x.Len())
	for next := random.IntN(x.Len()); ; {
		centres.Values = append(centres.Values, x.Row(next)...)
		var sum float64
		for i := range away {
			away[i] = min(away[i], squared(x.Row(i), x.Row(next)))
			sum += away[i]
		}
		if centres.Len() == k || sum == 0 {
			return centres
		}
		for i, left := 0, sum*random.Float64(); i < len(away) && left >= 0; i++ {
			if away[i] > 0 {
				next, left = i, left-away[i]
			}
		}
	}
}

// KMeans runs Lloyd's rounds from some centres until no point changes cluster.
// A centre that loses all its points stays where it is. It uses GOMAXPROCS threads.
func KMeans(ctx context.Context, x, start Points) (centres Points, clusters []int, err error) {
	k := start.Len()
	l := &lloyd{
		x: x, centres: Points{x.Width, slices.Clone(start.Values)}, clusters: make([]int, x.Len()), slack: make([]float64, x.Len()),
		spent: make([]float64, k), sums: NewPoints(k, x.Width), sizes: make([]float64, k),
	}
	changes := make([]change, (x.Len()+span-1)/span)
	for i := range changes {
		changes[i] = change{sums: NewPoints(k, x.Width), sizes: make([]float64, k)}
	}
	for round := 0; round < maxRounds && ctx.Err() == nil; round++ {
		learn.Run{}.Spread(x.Len(), span, func(_, from, to int) { l.assign(from, to, round == 0, &changes[from/span]) })
		if !l.move(changes) {
			break
		}
	}
	return l.centres, l.clusters, ctx.Err()
}

// lloyd skips the points that cannot have changed cluster, after Hamerly (2010).
// A point's lead is how much nearer its own centre is than the next. A round
// takes from it at most that centre's move plus the longest other move.
type lloyd struct {
	x, centres Points
	clusters   []int
	// spent sums that loss by cluster, and slack is the sum at which a point's lead may be gone.
	spent, slack []float64
	sums         Points
	sizes        []float64
}

// change is what one span's points add to the clusters in a round.
type change struct {
	sums  Points
	sizes []float64
	any   bool
}

func (l *lloyd) assign(from, to int, first bool, by *change) {
	for i := from; i < to; i++ {
		was := l.clusters[i]
		if l.slack[i] > l.spent[was] {
			continue
		}
		row := l.x.Row(i)
		now, least, next := 0, math.Inf(1), math.Inf(1)
		for c := range l.sizes {
			if d := squared(row, l.centres.Row(c)); d < least {
				now, least, next = c, d, least
			} else if d < next {
				next = d
			}
		}
		l.slack[i] = l.spent[now] + math.Sqrt(next) - math.Sqrt(least)
		if now == was && !first {
			continue
		}
		if !first {
			addScaled(by.sums.Row(was), -1, row)
			by.sizes[was]--
		}
		addScaled(by.sums.Row(now), 1, row)
		by.sizes[now]++
		l.clusters[i], by.any = now, true
	}
}

// move puts each centre at the mean of its points, and says whether any point had changed cluster.
func (l *lloyd) move(changes []change) (changed bool) {
	for i := range changes {
		if c := &changes[i]; c.any {
			addScaled(l.sums.Values, 1, c.sums.Values)
			addScaled(l.sizes, 1, c.sizes)
			clear(c.sums.Values)
			clear(c.sizes)
			changed, c.any = true, false
		}
	}
	moves := l.centres.moveTo(l.sums, l.sizes)
	for c, own := range moves {
		moves[c] = 0
		l.spent[c] += own + slices.Max(moves)
		moves[c] = own
	}
	return changed
}

// moveTo sets each row that has a weight to its sum over that weight, and gives how far each moved.
func (p Points) moveTo(sums Points, weights []float64) []float64 {
	moves, mean := make([]float64, len(weights)), make([]float64, p.Width)
	for c, weight := range weights {
		if weight > 0 {
			clear(mean)
			addScaled(mean, 1/weight, sums.Row(c))
			moves[c] = math.Sqrt(squared(mean, p.Row(c)))
			copy(p.Row(c), mean)
		}
	}
	return moves
}
