//go:build linux

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

// mixingKinds learn from the same rows.
var mixingKinds = []string{"lstm-tc", "gbt"}

// mixingStore is a data folder, and the first error of the commands on it.
type mixingStore struct {
	*lab
	data string
	err  error
}

func (s *mixingStore) run(args ...string) (m measured) {
	if s.err == nil {
		m, s.err = s.assay(append([]string{"--data", s.data, "--json"}, args...)...)
	}
	return m
}

func answersOf[T any](s *mixingStore, args ...string) (values []T) {
	for d := json.NewDecoder(bytes.NewReader(s.run(args...).stdout)); s.err == nil && d.More(); {
		values = append(values, *new(T))
		s.err = d.Decode(&values[len(values)-1])
	}
	return values
}

func (s *mixingStore) train(more ...string) {
	for _, kind := range mixingKinds {
		var m harness.Model
		run := s.run(append([]string{"train", kind, "--task", "mixing", "--seed", fmt.Sprint(s.seed)}, more...)...)
		if s.err = cmp.Or(s.err, run.decode(&m)); s.err == nil {
			fmt.Printf("  %-8s F1 %.3f, precision %.3f, recall %.3f on %d rows; trained on %d in %.0f s\n",
				kind, m.Metrics.IllicitF1, m.Metrics.Precision, m.Metrics.Recall, m.Data.TestRows, m.Data.TrainRows, run.wall.Seconds())
		}
	}
}

// verdicts says which transactions the rules flag, and which of some each model does.
func (s *mixingStore) verdicts(txids []string) map[string]map[string]bool {
	all := map[string]map[string]bool{"rules": {}}
	for _, kind := range []string{"coinjoin", "mixer"} {
		for _, f := range answersOf[harness.Finding](s, "findings", "--kind", kind) {
			for _, txid := range f.Txids {
				all["rules"][txid] = true
			}
		}
	}
	for _, kind := range mixingKinds {
		all[kind] = map[string]bool{}
		for some := range slices.Chunk(txids, 10_000) {
			for _, p := range answersOf[harness.Prediction](s, append([]string{"predict", "--model", kind}, some...)...) {
				all[kind][p.ID] = p.Class == "mixing"
			}
		}
	}
	return all
}

func shareFlagged(flagged map[string]bool, txids []string) (share float64) {
	for _, txid := range txids {
		if flagged[txid] {
			share++
		}
	}
	return share / float64(len(txids))
}

// benchMixing measures how well mixing is learned, through the command line.
func benchMixing(l *lab) error {
	txs, next := max(l.sizes[0]/10, 20_000), *l
	next.seed++
	taught, err := l.chain(txs)
	if err != nil {
		return err
	}
	unseen, err := next.chain(txs)
	if err != nil {
		return err
	}
	planted, err := truth.Read(unseen.path)
	if err != nil {
		return err
	}
	s := &mixingStore{lab: l, data: filepath.Join(l.own, "mixing")}
	fmt.Printf("\nMixing, rule-labelled, on %d simulated transactions: later blocks, with entities kept apart\n", txs)
	s.run("scan", taught.path)
	s.train()
	s.run("scan", unseen.path, "--rescan")
	s.testOn(planted)
	if s.err != nil {
		return s.err
	}

	blocks := realData("mainnet", "run-831328")
	if _, err := os.Stat(blocks); err != nil {
		return fmt.Errorf("ASSAY_TEST_DATA names the folder that has the folder mainnet: %w", err)
	}
	s.data += "-real"
	fmt.Println("Real blocks 831,328 to 831,335, rule-labelled, in 3 folds; nine rows in ten are not mixing, so calling all mixing has an F1 of 0.182")
	s.run("scan", blocks)
	s.train("--folds", "3")
	return s.err
}

// testOn scores another seed's chain, which shares no owner, mixer or coordinator with the one learned from.
func (s *mixingStore) testOn(planted *truth.Truth) {
	mixing, variants := slices.Concat(slices.Collect(maps.Values(planted.CoinJoins))...), map[string][]string{}
	for _, c := range planted.Mixers {
		mixing = append(mixing, c.Payouts...)
	}
	for _, c := range planted.LookAlikes {
		variants[c.Reason] = append(variants[c.Reason], c.Payouts...)
	}
	others, lookAlikes := s.drawOthers(planted, mixing, 4000), slices.Concat(slices.Collect(maps.Values(variants))...)
	flagged := s.verdicts(slices.Concat(mixing, others, lookAlikes))
	if s.err != nil {
		return
	}
	rarity := float64(planted.Totals.Transactions)/float64(len(mixing)) - 1
	fmt.Printf("The same models on the simulated chain of seed %d: its %d planted mixing transactions, and %d of the others\n", planted.Seed, len(mixing), len(others))
	show := func(name string, recall, alarms float64) {
		fmt.Printf("  %-10s F1 %.3f with even classes; recall %.3f, false alarms %.4f; precision %.3f at the chain's own 1 to %.0f\n",
			name, 2*recall/(1+recall+alarms), recall, alarms, recall/(recall+alarms*rarity), rarity)
	}
	for _, kind := range mixingKinds {
		show(kind, shareFlagged(flagged[kind], mixing), shareFlagged(flagged[kind], others))
	}
	show("all mixing", 1, 1)
	fmt.Println("The share flagged of payouts in its chains that differ from a mixer's in one way")
	variants["all"] = lookAlikes
	for _, reason := range slices.Sorted(maps.Keys(variants)) {
		fmt.Printf("  %-18s of %4d", reason, len(variants[reason]))
		for _, judge := range append([]string{"rules"}, mixingKinds...) {
			fmt.Printf("  %s %.3f", judge, shareFlagged(flagged[judge], variants[reason]))
		}
		fmt.Println()
	}
}

// drawOthers takes n of a chain's transactions evenly, but none of some.
func (s *mixingStore) drawOthers(planted *truth.Truth, but []string, n int) (txids []string) {
	args := []string{"block"}
	for height := range planted.Totals.Blocks {
		args = append(args, fmt.Sprint(height))
	}
	for _, b := range answersOf[harness.Block](s, args...) {
		txids = append(txids, b.Txids...)
	}
	but = slices.Sorted(slices.Values(but))
	txids = slices.DeleteFunc(txids, func(txid string) bool { _, is := slices.BinarySearch(but, txid); return is })
	rand.New(rand.NewPCG(s.seed, 0)).Shuffle(len(txids), func(a, b int) { txids[a], txids[b] = txids[b], txids[a] })
	return txids[:min(n, len(txids))]
}
