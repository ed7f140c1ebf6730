package evaluate

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// MaxTSNERows bounds TSNE, whose time grows with the square of the rows.
const MaxTSNERows = 10_000

const (
	tsneRounds = 350
	// In the first rounds neighbours pull harder, which lets clusters form.
	earlyRounds, exaggeration = 100, 12
)

type point struct{ x, y float32 }

// TSNE lays rows out in two columns, so that those alike lie together (van der
// Maaten and Hinton, 2008). It scales the columns itself, and allows missing values.
func TSNE(ctx context.Context, x dataset.Matrix, seed uint64) (dataset.Matrix, error) {
	n := x.Rows
	if n > MaxTSNERows {
		return dataset.Matrix{}, fmt.Errorf("t-SNE takes at most %d rows, not %d", MaxTSNERows, n)
	}
	layout := dataset.NewMatrix(n, 2)
	if n < 2 {
		return layout, nil
	}
	links, err := affinities(ctx, standardised(x))
	if err != nil {
		return dataset.Matrix{}, err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	at, push, pull, speed, gain := make([]point, n), make([]point, n), make([]point, n), make([]point, n), make([]point, n)
	for i := range at {
		at[i], gain[i] = point{float32(random.NormFloat64() * 1e-2), float32(random.NormFloat64() * 1e-2)}, point{1, 1}
	}
	for round := range tsneRounds {
		if err := ctx.Err(); err != nil {
			return dataset.Matrix{}, err
		}
		strength, momentum := float32(1), float32(0.8)
		if round < earlyRounds {
			strength, momentum = exaggeration, 0.5
		}
		rate, scale := float32(n)/strength, 1/repel(at, push)
		attract(at, links, pull)
		// A coordinate's steps grow while its gradient keeps its sign.
		step := func(at, speed, gain *float32, gradient float32) {
			if gradient**speed < 0 {
				*gain += 0.2
			} else {
				*gain = max(*gain*0.8, 0.01)
			}
			*speed = momentum**speed - rate**gain*gradient
			*at += *speed
		}
		for i := range at {
			step(&at[i].x, &speed[i].x, &gain[i].x, strength*pull[i].x-scale*push[i].x)
			step(&at[i].y, &speed[i].y, &gain[i].y, strength*pull[i].y-scale*push[i].y)
		}
	}
	for i, p := range at {
		layout.Row(i)[0], layout.Row(i)[1] = p.x, p.y
	}
	return layout, nil
}

// repel sets the force of all points on each, and returns the sum by which to divide it.
func repel(at, force []point) float32 {
	clear(force)
	var total float64
	for i, p := range at {
		var own point
		var sum float32
		others := force[:i]
		for j, o := range at[:i] {
			dx, dy := p.x-o.x, p.y-o.y
			q := 1 / (1 + dx*dx + dy*dy)
			dx, dy, sum = dx*(q*q), dy*(q*q), sum+q
			own = point{own.x + dx, own.y + dy}
			others[j] = point{others[j].x - dx, others[j].y - dy}
		}
		force[i], total = own, total+float64(sum)
	}
	return float32(2 * total)
}

// attract sets the force of each point's links on it.
func attract(at []point, links [][]link, force []point) {
	clear(force)
	for i, p := range at {
		var own point
		for _, l := range links[i] {
			dx, dy := p.x-at[l.to].x, p.y-at[l.to].y
			q := l.weight / (1 + dx*dx + dy*dy)
			own = point{own.x + q*dx, own.y + q*dy}
			force[l.to] = point{force[l.to].x - q*dx, force[l.to].y - q*dy}
		}
		force[i] = point{force[i].x + own.x, force[i].y + own.y}
	}
}
