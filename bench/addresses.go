//go:build linux

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

// benchAddresses tests the models of addresses on a chain's labels, and then
// against the truth: that of the chain, and that of another seed's.
func benchAddresses(l *lab) error {
	c, err := l.chain(l.sizes[0])
	if err != nil {
		return err
	}
	l.seed++
	other, err := l.chain(l.sizes[0])
	if l.seed--; err != nil {
		return err
	}
	data := filepath.Join(l.own, "addresses")
	defer os.RemoveAll(data)
	run := func(args ...string) (measured, error) {
		return l.assay(append([]string{"--data", data, "--json"}, args...)...)
	}
	for _, args := range [][]string{{"scan", c.path}, {"labels", "import", filepath.Join(c.path, simulate.LabelsFile)}} {
		if _, err := run(args...); err != nil {
			return err
		}
	}
	fmt.Printf("\nmodels of addresses on %d simulated transactions; a baseline gives every address one class\n", c.txs)
	for _, args := range [][]string{
		{"category-mlp", "mlp", "--task", "category"},
		{"category-gbt", "gbt", "--task", "category"},
		{"category-graph", "mlp", "--task", "category", "--features", "activity,entity,graph"},
		{"gambling-gbt", "gbt", "--task", "category", "--category", "gambling"},
		{"owner-mlp", "mlp", "--task", "owner"},
		{"owner-gbt", "gbt", "--task", "owner"},
		{"owner-entity", "mlp", "--task", "owner", "--features", "entity"},
	} {
		if err := trainOnAddresses(run, args); err != nil {
			return err
		}
	}
	written, err := run("study", "features", "addresses", "--out", filepath.Join(data, "tables"))
	var table struct{ Rows int64 }
	if err = cmp.Or(err, written.decode(&table)); err != nil {
		return err
	}
	fmt.Printf("  study features  %d addresses in %.1f s (%.1f s of CPU), %d MiB\n", table.Rows, written.wall.Seconds(), written.cpu.Seconds(), written.anonymous>>20)
	fmt.Println("against the truth of the same chain, whose labels the models learned from")
	if err := tryOnTruth(run, c, true); err != nil {
		return err
	}
	fmt.Println("against the truth of the next seed's chain, where no owner is one that they know")
	if _, err := run("scan", other.path, "--rescan"); err != nil {
		return err
	}
	return tryOnTruth(run, other, false)
}

func trainOnAddresses(run func(...string) (measured, error), args []string) error {
	trained, err := run(append([]string{"train", "--name"}, args...)...)
	var m harness.AddressModel
	if err = cmp.Or(err, trained.decode(&m)); err != nil {
		return err
	}
	a, base := m.Answers, m.Evaluation.Baseline
	fmt.Printf("  %-15s macro F1 %.3f (baseline %.3f), accuracy %.3f (%.3f) on %d rows of %d of %d classes; %.1f s (%.1f s of CPU)\n",
		args[0], m.Metrics.MacroF1, base.MacroF1, m.Metrics.Accuracy, base.Accuracy, m.Data.TestRows, a.ClassesTested, len(m.Classes), trained.wall.Seconds(), trained.cpu.Seconds())
	fmt.Printf("  %-15s calibration error %.3f; unknown for %.1f%%, the rest %.3f right; unknown for %.1f%% of the unlabelled\n",
		"", a.CalibrationError, 100*a.UnknownShare, a.Accuracy, 100*a.UnlabelledUnknownShare)
	return nil
}

// drawOwned gives the first address of each named owner, up to 10 others of each, and 1,000 of private wallets.
func drawOwned(c *chain) (first, others, private map[string]truth.Owner, err error) {
	t, err := simulate.ReadTruth(c.path)
	if err != nil {
		return nil, nil, nil, err
	}
	first, others, private = map[string]truth.Owner{}, map[string]truth.Owner{}, map[string]truth.Owner{}
	random, seen, kept := rand.New(rand.NewPCG(1, 1)), map[uint32]int{}, map[uint32][]truth.Holding{}
	err = t.EachHolding(func(h truth.Holding) error {
		id, most := h.Owner, 10
		if int(id) >= len(t.Owners) {
			id, most = uint32(len(t.Owners)), 1000
		}
		switch seen[id]++; {
		case t.Owner(id).Category == truth.Nobody:
		case seen[id] == 1 && t.Owner(id).Name != "":
			first[h.Address()] = t.Owner(id)
		case len(kept[id]) < most:
			kept[id] = append(kept[id], h)
		case random.IntN(seen[id]-1) < most:
			kept[id][random.IntN(most)] = h
		}
		return nil
	})
	for id, holdings := range kept {
		for _, h := range holdings {
			map[bool]map[string]truth.Owner{true: private, false: others}[t.Owner(id).Name == ""][h.Address()] = t.Owner(id)
		}
	}
	delete(private, "")
	return first, others, private, err
}

func tryOnTruth(run func(...string) (measured, error), c *chain, sameOwners bool) error {
	first, others, private, err := drawOwned(c)
	if err != nil {
		return err
	}
	for _, model := range []string{"category-mlp", "category-gbt", "owner-mlp"} {
		right := func(o truth.Owner) string { return truth.Listed(o.Category) }
		if model == "owner-mlp" {
			right = func(o truth.Owner) string { return map[bool]string{true: o.Name}[sameOwners] }
		}
		for i, owners := range []map[string]truth.Owner{first, others, private} {
			args := []string{"predict", "--model", model}
			for address := range owners {
				args = append(args, address)
			}
			m, err := run(args...)
			if err != nil {
				return err
			}
			var hits, unknown, n float64
			for line := range bytes.Lines(m.stdout) {
				var p harness.Prediction
				if err := json.Unmarshal(line, &p); err != nil {
					return err
				}
				switch n++; p.Class {
				case right(owners[p.ID]):
					hits++
				case "unknown":
					unknown++
				}
			}
			fmt.Printf("  %-15s %5.0f %-28s right %5.1f%%, unknown %5.1f%%, wrong %5.1f%%; %.2f s\n", model, n,
				[]string{"owners' first addresses:", "other addresses of owners:", "private wallets' addresses:"}[i], 100*hits/n, 100*unknown/n, 100*(n-hits-unknown)/n, m.wall.Seconds())
		}
	}
	return nil
}
