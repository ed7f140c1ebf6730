package source

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/assay-btc/assay/internal/network"
)

// checkRequest refuses what is wrong whatever the source holds, and sets the hint.
func (s *survey) checkRequest() (err error) {
	req, stored, name := s.req, s.stored, s.req.Network
	switch {
	case req.Path == "":
		return bad("no source is given")
	case req.From < none || req.To < none:
		return bad("--from and --to are heights, and cannot be negative")
	case req.To != none && req.From > req.To:
		return bad("--from %d is above --to %d", req.From, req.To)
	case stored == nil:
	case req.To != none && req.To < stored.Tip:
		return bad("--to %d is below the stored tip, %d: to shorten the graph, add --rescan", req.To, stored.Tip)
	case req.From > stored.Tip+1:
		return bad("--from %d does not continue the stored heights %s: leave it out, or replace them with --rescan", req.From, span(stored.From, stored.Tip))
	default:
		name = cmp.Or(name, stored.Network)
	}
	if name != "" {
		if s.hint, err = network.Params(name); err != nil {
			return badInput{err}
		}
	}
	return nil
}

// from returns the lowest height that the graph should have. A stored window never shrinks.
func (s *survey) from() int64 {
	switch {
	case s.stored == nil:
		return max(s.req.From, 0)
	case s.req.From == none:
		return s.stored.From
	default:
		return min(s.req.From, s.stored.From)
	}
}

// finish plans the part of some ascending runs that is inside the window and not yet stored.
func (s *survey) finish(ctx context.Context, f *forest, runs []*run) (err error) {
	low, high := runs[0].low, runs[len(runs)-1].high()
	chain := s.window(runs)
	if len(chain) == 0 {
		if s.stored == nil || s.req.To != none && low > s.req.To {
			return s.emptyWindow(f, low, high)
		}
		s.plan.Keep = s.stored.Tip
		s.plan.warn("nothing to add: the source has no block from the stored start, %d, on; to add lower ones, give --from", s.stored.From)
		return nil
	}
	if s.req.To > high {
		s.plan.warn("the source ends at height %d, below --to %d", high, s.req.To)
	}
	if !f.framed && s.stored != nil && s.req.From == none && low < s.stored.From {
		s.plan.warn("left out the blocks below the stored start, %d; to add them, give --from %d", s.stored.From, low)
	}
	tip := chain[len(chain)-1]
	if s.stored != nil {
		if chain, err = s.reconcile(ctx, f, chain); err != nil {
			return err
		}
	}
	if f.framed {
		s.plan.Settled = f.settle(tip)
	}
	s.plan.Blocks = make([]Location, len(chain))
	for i, l := range chain {
		if s.plan.Blocks[i], err = s.soundCopy(ctx, f, l); err != nil {
			return err
		}
	}
	s.plan.warnOfGaps()
	return nil
}

func (s *survey) window(runs []*run) []link {
	var chain []link
	for _, r := range runs {
		low, high := max(r.low, s.from()), r.high()
		if s.req.To != none {
			high = min(high, s.req.To)
		}
		chain = slices.Grow(chain, int(max(high-low+1, 0)))
		for height := low; height <= high; height++ {
			chain = append(chain, link{height, r.blocks[height-r.low]})
		}
	}
	return chain
}

func (s *survey) emptyWindow(f *forest, low, high int64) error {
	if s.stored != nil {
		return bad("%s starts at height %d, above --to %d: scan a source with lower blocks, or raise --to and start again with --rescan", f.folder, low, s.req.To)
	}
	return bad("%s has no block between --from and --to: its chain has heights %s", f.folder, span(low, high))
}

// soundCopy locates a block. Of one stored several times, it takes the first copy that decodes.
func (s *survey) soundCopy(ctx context.Context, f *forest, l link) (Location, error) {
	if f.blocks[l.block].file == inStore {
		return Location{}, errReadAll
	}
	loc := f.location(l.block, l.height)
	for _, later := range f.copies[l.block] {
		err := cmp.Or(ctx.Err(), s.reader.Block(loc, &s.block))
		if !errors.Is(err, ErrBadInput) {
			return loc, err
		}
		s.plan.warn("%v; using another copy", err)
		loc = f.location(later, l.height)
	}
	return loc, nil
}
