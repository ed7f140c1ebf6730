package explain

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/assay-btc/assay/services/explainer/shapley"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// Above freeMessages, the model calls for the features fall as a row's messages grow:
// first the samples, and then the background rows, down to fewestBackground.
const (
	freeMessages     = 300
	fewestBackground = 2
)

// afford gives the samples and the background rows for a row's features.
func afford(samples, background, columns, messages int) (int, int) {
	calls := samples * background * freeMessages / max(messages, freeMessages)
	samples = min(samples, max(calls/background, shapley.LeastSamples(columns), 1))
	return samples, min(background, max(calls/samples, fewestBackground))
}

// evenly keeps the classes' shares, since the background is in order of class.
func evenly(background dataset.Matrix, n int) dataset.Matrix {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32((2*i + 1) * background.Rows / (2 * n))
	}
	return background.Take(rows)
}

// unread counts the edges that could reach row 0 in some hops, and that the neighbourhood leaves out.
func unread(g dataset.Graph, hops int) (edges int64) {
	if g.Outside == nil || hops == 0 {
		return 0
	}
	near := make([]bool, len(g.Outside))
	near[0] = true
	for range hops - 1 {
		before := slices.Clone(near)
		for _, e := range g.Edges {
			if before[e.From] || before[e.To] {
				near[e.From], near[e.To] = true, true
			}
		}
	}
	for row, outside := range g.Outside {
		if near[row] {
			edges += int64(outside)
		}
	}
	return edges
}

// bounds says where a hub cut the work short.
func (s *subject) bounds() (said []string) {
	reach := s.Fitted.Reach()
	if n := unread(s.set.Graph, reach.Hops); n > 0 {
		said = append(said, fmt.Sprintf("The model follows at most %d edges of a transaction, so the score and these values leave out %s more that lie near it.", reach.Fanout, humanize.Comma(n)))
	}
	if s.messages > freeMessages {
		said = append(said, "It has so many edges near it that its features were weighed with less sampling than usual.")
	}
	return said
}
