// Package parser is the worker that reads blocks: it plans scans and
// parses ranges. It is the only role that needs the files, or a node's login.
package parser

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/worker"
	"github.com/assay-btc/assay/services/parser/parse"
	"github.com/assay-btc/assay/services/parser/plan"
	"github.com/assay-btc/assay/services/parser/source"
	"github.com/assay-btc/assay/services/parser/source/node"
)

// Handlers returns the role's stages. The input of a Plan task is a
// plan.Request as JSON.
func Handlers(c *catalog.Catalog, sources *source.Access) map[build.Stage]worker.Handler {
	return map[build.Stage]worker.Handler{
		build.Plan: func(ctx context.Context, a *build.Attempt, input []byte) error {
			return final(runPlan(ctx, c, sources, a, input))
		},
		build.Parse: func(ctx context.Context, a *build.Attempt, input []byte) error {
			blocks, err := Blocks(input)
			if err != nil {
				return err
			}
			if err = parse.Run(ctx, a, sources, blocks); errors.Is(err, source.ErrMoved) {
				return outdated{err}
			}
			return final(err)
		},
	}
}

// outdated has the job planned again.
type outdated struct{ error }

func (outdated) Is(target error) bool { return target == catalog.ErrGone }

func final(err error) error {
	if errors.Is(err, source.ErrBadInput) || errors.Is(err, node.ErrLasting) || errors.Is(err, plan.ErrConflict) || errors.Is(err, plan.ErrOccupied) || errors.Is(err, plan.ErrBlocksGone) {
		return worker.GiveUp(err)
	}
	return err
}

// Blocks decodes the input of a Parse task.
func Blocks(input []byte) (blocks []source.Location, err error) {
	return blocks, gob.NewDecoder(bytes.NewReader(input)).Decode(&blocks)
}

func runPlan(ctx context.Context, c *catalog.Catalog, sources *source.Access, a *build.Attempt, input []byte) error {
	req := plan.Request{Access: sources}
	if err := json.Unmarshal(input, &req); err != nil {
		return err
	}
	state, err := c.State(ctx)
	if err != nil {
		return err
	}
	var pending *build.Build
	if state.Pending != "" {
		if pending, err = c.Plan(ctx, state.Pending); errors.Is(err, catalog.ErrGone) {
			pending = nil
		} else if err != nil {
			return err
		}
	}
	p, err := plan.Make(ctx, req, a.View, pending, func(done, total int64) { a.Progress(done, total, "bytes") })
	if err != nil {
		return err
	}
	inputs := make([][]byte, len(p.Blocks))
	for r, blocks := range p.Blocks {
		var input bytes.Buffer
		if err := gob.NewEncoder(&input).Encode(blocks); err != nil {
			return err
		}
		inputs[r] = input.Bytes()
	}
	if p.New != nil {
		if err := c.PutBuild(ctx, p.New); err != nil {
			return err
		}
	}
	a.Result.Planned = &p.Planned
	// A build that goes on also takes the new inputs: a repair may have moved its blocks.
	return c.PutInputs(ctx, p.Build, inputs)
}
