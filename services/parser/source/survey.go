package source

import (
	"context"
	"errors"

	"github.com/btcsuite/btcd/chaincfg/v2"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/words"
	"github.com/assay-btc/assay/services/parser/source/blkfile"
	"github.com/assay-btc/assay/services/parser/source/node"
)

// survey is the state of one call of Survey.
type survey struct {
	req    Request
	stored *Stored
	hint   *chaincfg.Params // the network asked for, or else the stored one, or nil
	reader *Reader
	block  block.Block
	plan   *Plan
}

// Survey reads the headers of a source and plans the scan that brings the
// stored graph, if there is one, to the source's most-work chain.
func Survey(ctx context.Context, req Request, stored *Stored) (*Plan, error) {
	s := &survey{req: req, stored: stored}
	if err := s.checkRequest(); err != nil {
		return nil, err
	}
	if node.Is(req.Path) {
		if err := s.surveyNode(ctx); err != nil {
			return nil, err
		}
		return s.plan, nil
	}
	f, err := findFolder(req.Path, s.hint)
	if err != nil {
		return nil, err
	}
	s.reader = &Reader{dir: f.dir}
	defer s.reader.Close()
	if f.framed {
		err = s.surveyFramed(ctx, f)
	} else {
		err = s.surveyBare(ctx, f)
	}
	if err != nil {
		return nil, err
	}
	return s.plan, nil
}

func (s *survey) surveyFramed(ctx context.Context, folder *folder) error {
	key, err := blkfile.LoadKey(folder.dir)
	if err != nil {
		return classify(err)
	}
	params, err := detectFramed(folder, key, s.hint)
	if err != nil {
		return err
	}
	if skip := s.unchanged(folder); skip != nil {
		err := s.surveyFiles(ctx, folder, key, params, skip)
		// Only the whole source can tell what a fault means, or rebuild the graph.
		if err == nil && !s.plan.Rebuild || err != nil && !errors.Is(err, errReadAll) && !errors.Is(err, ErrBadInput) {
			return err
		}
	}
	return s.surveyFiles(ctx, folder, key, params, nil)
}

func (s *survey) surveyFiles(ctx context.Context, folder *folder, key blkfile.Key, params *chaincfg.Params, skip map[string]bool) error {
	if err := s.begin(folder.String(), folder.dir, params); err != nil {
		return err
	}
	inv, err := readFramed(ctx, folder, key, params, skip, s.req.Progress)
	if err != nil {
		return err
	}
	s.warnOfFaults(inv)
	if len(inv.blocks) == 0 {
		return bad("%s holds no whole block: %s", folder, some(s.plan.Warnings))
	}
	f := grow(inv)
	if skip != nil {
		f, err = s.graft(ctx, f)
	} else {
		err = s.place(ctx, f)
	}
	if err != nil {
		return err
	}
	r, err := s.oneRun(f)
	if err != nil {
		return err
	}
	if skip != nil { // the run starts where the graft does, not where the source does
		s.plan.Pruned = blkfile.Number(folder.files[0].Name) > 0
	}
	return s.finish(ctx, f, []*run{r})
}

func (s *survey) surveyBare(ctx context.Context, folder *folder) error {
	inv, skipped, err := readBare(ctx, folder, s.req.Progress)
	if err != nil {
		return err
	}
	if inv.params, err = detectBare(inv, s.hint); err != nil {
		return err
	}
	if err := s.begin(folder.String(), folder.dir, inv.params); err != nil {
		return err
	}
	if skipped != nil {
		s.plan.warn("skipped %s with no block: %s", words.Counted(len(skipped), "file"), some(skipped))
	}
	f := grow(inv)
	if err := s.place(ctx, f); err != nil {
		return err
	}
	runs, err := s.allRuns(f)
	if err != nil {
		return err
	}
	return s.finish(ctx, f, runs)
}

// begin starts a plan, if the network that was found is the one wanted.
func (s *survey) begin(name, dir string, found *chaincfg.Params) error {
	s.plan = &Plan{Dir: dir, Network: found.Name, Keep: none}
	anySignet := s.hint == &chaincfg.SigNetParams && *found.GenesisHash == *s.hint.GenesisHash
	if s.req.Network != "" && s.hint.Name != found.Name && !anySignet {
		return bad("%s holds %s blocks, but --network is %s", name, found.Name, s.hint.Name)
	}
	if s.stored != nil && s.stored.Network != found.Name {
		return bad("%s holds %s blocks, but the stored graph is %s: use another --data folder, or replace the graph with --rescan", name, found.Name, s.stored.Network)
	}
	return nil
}
