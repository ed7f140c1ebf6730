package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/words"
	"github.com/assay-btc/assay/services/parser/source/blkfile"
)

const (
	// downloadWindow is how far past its tip Core fetches blocks, and so how far out of order it stores them.
	downloadWindow = 1024
	// timeSlack is how much older than its ancestors a block may claim to be, in seconds.
	timeSlack = 2 * 60 * 60
)

// hole is where a run ends while later blocks exist.
type hole struct {
	below    *run
	above    *run  // the nearest of the later runs
	stranded int   // blocks in all of them
	highest  int64 // their greatest height, or the least that it can be
	longest  int   // blocks in the longest of them
}

// oneRun returns the chain of a folder of blk files, which has no gaps. A hole
// that pruning left is passed, one that a syncing node will fill ends the chain,
// and any other is an error.
func (s *survey) oneRun(f *forest) (*run, error) {
	placed := slices.DeleteFunc(slices.Clone(f.runs), func(r *run) bool { return r.low == none })
	slices.SortStableFunc(placed, func(a, b *run) int {
		return cmp.Or(cmp.Compare(a.low, b.low), cmp.Compare(len(b.blocks), len(a.blocks)))
	})
	pruned := placed[0].low > 1 || blkfile.Number(f.files[0].Name) > 0
	current := s.startingRun(placed)
	passed := 0
	for _, r := range placed {
		if r.low <= current.low {
			passed += len(r.blocks)
		}
	}
	for s.req.To == none || current.high() < s.req.To {
		h := f.holeAbove(current)
		if h == nil {
			break
		}
		damage, lostFile := f.damageIn(h), f.fileLostIn(h)
		if damage == "" && pruned && h.above.low != none && (lostFile != "" || passed <= downloadWindow && h.longest >= len(current.blocks)) {
			current, passed = h.above, passed+len(h.above.blocks)
			continue
		}
		if cause := cmp.Or(damage, lostFile); cause != "" || h.highest-current.high()-1 > downloadWindow {
			return nil, f.brokenChain(h, s.from(), cmp.Or(cause, "the block is in no file"))
		}
		s.plan.warn("the chain ends at height %d, because block %d is absent, as in a node that is still syncing; left out %s beyond the gap",
			current.high(), h.missing(), words.Counted(h.stranded, "block"))
		break
	}
	return current, s.checkStart(f, current)
}

// startingRun returns the highest run that attaches to the stored graph; failing
// that, the longest that holds the first block wanted, or else the nearest.
func (s *survey) startingRun(placed []*run) *run {
	first := s.from()
	var best *run
	if s.stored != nil && first == s.stored.From {
		for _, r := range placed {
			if r.attached && r.high() >= first && (best == nil || r.high() > best.high()) {
				best = r
			}
		}
	}
	if best != nil {
		return best
	}
	best = placed[0]
	for _, r := range placed[1:] {
		nearer := best.high() < first && r.high() > best.high()
		if r.low <= first && (nearer || r.high() >= first && len(r.blocks) > len(best.blocks)) {
			best = r
		}
	}
	return best
}

func (f *forest) holeAbove(below *run) *hole {
	h := &hole{below: below}
	tipTime, unplaced := int64(f.blocks[below.tip()].Time), int64(0)
	for _, r := range f.runs {
		switch {
		case r.low != none && r.high() > below.high():
			h.highest = max(h.highest, r.high())
		case r.low == none && int64(f.blocks[r.tip()].Time) >= tipTime-timeSlack:
			unplaced += int64(len(r.blocks))
			h.highest = max(h.highest, below.high()+1+unplaced)
		default:
			continue
		}
		h.stranded, h.longest = h.stranded+len(r.blocks), max(h.longest, len(r.blocks))
		if h.above == nil || f.earlier(r, h.above) {
			h.above = r
		}
	}
	if h.above == nil {
		return nil
	}
	return h
}

func (f *forest) earlier(a, b *run) bool {
	if a.low == none || b.low == none {
		return f.blocks[a.root()].Time < f.blocks[b.root()].Time
	}
	return a.low < b.low
}

// missing returns the first height whose block is lacking.
func (h *hole) missing() int64 {
	if h.above.low == none {
		return h.below.high() + 1
	}
	return min(h.below.high()+1, h.above.low-1)
}

func (f *forest) brokenChain(h *hole, from int64, cause string) error {
	var ways []string
	if h.below.high() >= from {
		ways = append(ways, fmt.Sprint("--to ", h.below.high()))
	}
	if h.above.low != none {
		ways = append(ways, fmt.Sprint("--from ", h.above.low))
	}
	otherwise := ""
	if ways != nil {
		otherwise = ", or scan with " + strings.Join(ways, " or ")
	}
	return bad("the chain breaks at height %d, after block %s: %s; this strands %s, from block %s on. Restore the files%s",
		h.missing(), f.describe(h.below.tip()), cause, words.Counted(h.stranded, "later block"), f.describe(h.above.root()), otherwise)
}

// checkStart reports a chain that starts above the first block wanted.
func (s *survey) checkStart(f *forest, r *run) error {
	s.plan.Pruned = r.low > 1
	if r.low <= s.from() || s.stored != nil && s.from() == s.stored.From {
		return nil
	}
	if faults := f.contents[0].Faults; s.plan.Pruned && blkfile.Number(f.files[0].Name) == 0 && len(faults) > 0 && faults[0].Offset == 0 && !faults[0].Tail {
		return bad("the blocks below height %d are lost: %s. Restore the file, or scan with --from %d", r.low, f.describeFault(0, faults[0]), r.low)
	}
	if s.plan.Pruned {
		s.plan.warn("the source is pruned or partial: the scan starts at height %d", r.low)
	} else {
		s.plan.warn("the source has no genesis block: the scan starts at height 1")
	}
	return nil
}
