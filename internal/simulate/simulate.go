// Package simulate writes a made-up regtest chain, shaped like mainnet, as a
// Bitcoin Core node stores it, together with labels and the ground truth.
//
// Package actors decides who pays whom, package forge turns that into bytes,
// and package truth records what was planted.
package simulate

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"github.com/assay-btc/assay/internal/simulate/actors"
	"github.com/assay-btc/assay/internal/simulate/forge"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

// What a simulation's folder holds, besides the files of package truth.
const (
	BlocksDir  = "blocks"
	LabelsFile = "labels.csv"
)

// Summary counts what Run wrote.
type Summary = truth.Totals

// Truth is what a simulated chain really holds.
type Truth = truth.Truth

// ReadTruth loads the ground truth of the simulation in dir.
func ReadTruth(dir string) (*Truth, error) { return truth.Read(dir) }

// Run writes a simulation into o.Dir, which must be empty or absent. The same
// options give the same bytes. If it fails, it removes the files that it made.
func Run(ctx context.Context, o Options) (Summary, error) {
	o, err := o.complete()
	if err != nil {
		return Summary{}, err
	}
	out, err := claim(o.Dir)
	if err != nil {
		return Summary{}, err
	}
	summary, err := generate(ctx, o, out)
	if err != nil {
		return Summary{}, errors.Join(err, out.discard())
	}
	return summary, nil
}

func generate(ctx context.Context, o Options, out *folder) (Summary, error) {
	world := actors.NewWorld(actors.Config{Dense: o.Dense,
		Transactions: o.Transactions, Blocks: o.Blocks, Seed: o.Seed, ForkHeight: o.ForkHeight, ForkSeed: o.ForkSeed,
	})
	files := forge.Config{
		Dir: filepath.Join(o.Dir, BlocksDir), Seed: o.Seed, Transactions: o.Transactions, FileSize: o.FileSize, Plain: o.NoXOR,
	}
	var chain *forge.Chain
	err := out.write(truth.OwnersFile, func(owners io.Writer) (err error) {
		chain, err = forge.Write(ctx, files, func(b *forge.Block) (bool, error) {
			o.Progress(world.Transactions(), o.Transactions)
			if world.Transactions() == o.Transactions {
				return false, nil
			}
			return true, world.Plan(b, owners)
		})
		return err
	})
	if err != nil {
		return Summary{}, err
	}
	if err := out.write(LabelsFile, world.WriteLabels); err != nil {
		return Summary{}, err
	}
	// The truth comes last: a folder that has it is whole.
	t := world.Truth(chain)
	return t.Totals, out.write(truth.File, t.Write)
}
