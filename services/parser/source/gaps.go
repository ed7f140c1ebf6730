package source

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/words"
	"github.com/assay-btc/assay/services/parser/source/bare"
)

// allRuns returns the chain of a folder with one block in each file: every
// run, ascending, since such a folder may have gaps.
func (s *survey) allRuns(f *forest) ([]*run, error) {
	runs := slices.SortedFunc(slices.Values(f.runs), func(a, b *run) int { return cmp.Compare(a.low, b.low) })
	if runs[0].low == none {
		return nil, bad("the height of block %s is unknown: its parent is absent and its coinbase does not say; put the height in the file's name", f.describe(runs[0].root()))
	}
	for i, r := range runs[1:] {
		if below := runs[i]; r.low <= below.high()+1 {
			return nil, bad("block %s at height %d and block %s at height %d cannot be on one chain: rename or remove one, or add the blocks that they descend from",
				f.describe(below.blocks[max(r.low-1-below.low, 0)]), max(r.low-1, below.low), f.describe(r.root()), r.low)
		}
	}
	var misnamed, stale []string
	for i := range int32(len(f.blocks)) {
		if f.nodes[i].depth == 0 {
			continue
		}
		name := f.files[f.blocks[i].file].Name
		if !f.onRun(i) {
			stale = append(stale, name)
		} else if named, ok := bare.NamedHeight(name); ok && named != f.height(i) {
			misnamed = append(misnamed, fmt.Sprintf("%s is at %d", name, f.height(i)))
		}
	}
	if misnamed != nil {
		s.plan.warn("the links between blocks overrule the heights in their files' names: %s", some(misnamed))
	}
	if stale != nil {
		s.plan.warn("skipped %s off the most-work chain: %s", words.Counted(len(stale), "block"), some(stale))
	}
	return runs, nil
}

func (f *forest) onRun(i int32) bool {
	r, depth := f.runs[f.nodes[i].tree], int(f.nodes[i].depth)
	return depth <= len(r.blocks) && r.blocks[depth-1] == i
}

// warnOfGaps reports the heights that the planned blocks leave out.
func (p *Plan) warnOfGaps() {
	var gaps []string
	below := p.Keep
	for _, loc := range p.Blocks {
		if below != none && loc.Height > below+1 {
			gaps = append(gaps, span(below+1, loc.Height-1))
		}
		below = loc.Height
	}
	if gaps != nil {
		p.warn("the blocks leave %s, at heights %s: what was paid or spent there is unknown", words.Counted(len(gaps), "gap"), some(gaps))
	}
}
