package features

import (
	"slices"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// sample keeps the lowest-ranked transactions of each class, so it is the same
// in whatever order they come.
type sample struct {
	limit int // 0 for none
	seed  uint64
	// first has the transactions that rank before all others.
	first map[schema.Pos]bool
	kept  [2][]schema.Entry // rank and transaction
	seen  [2]int
}

func (s *sample) add(tx schema.Pos, class int32) {
	if class == dataset.Unlabelled {
		return
	}
	s.seen[class]++
	e := schema.Entry{Key: rank(s.seed, tx), Pos: tx}
	if s.first[tx] {
		e.Key >>= 40
	}
	if s.kept[class] = append(s.kept[class], e); s.limit > 0 && len(s.kept[class])/2 >= s.limit {
		s.cut(int(class), s.limit)
	}
}

func (s *sample) cut(class, n int) {
	slices.SortFunc(s.kept[class], byRank)
	s.kept[class] = s.kept[class][:n]
}

// rows gives the sample in order of position.
func (s *sample) rows() (txs []schema.Pos, classes []int32, thinning []float64) {
	if rare := int(flag(s.seen[dataset.Illicit] <= s.seen[dataset.Licit])); s.limit > 0 && s.seen[0]+s.seen[1] > s.limit {
		s.cut(rare, min(s.seen[rare], s.limit/2))
		s.cut(1-rare, s.limit-len(s.kept[rare]))
	}
	var keys []schema.Pos // a position, and then a bit for its class
	thinning = []float64{1, 1}
	for class, kept := range s.kept {
		for _, e := range kept {
			keys = append(keys, e.Pos<<1|schema.Pos(class))
		}
		if len(kept) > 0 {
			thinning[class] = float64(s.seen[class]) / float64(len(kept))
		}
	}
	for _, key := range distinct(keys) {
		txs, classes = append(txs, key>>1), append(classes, int32(key&1))
	}
	return txs, classes, thinning
}
