//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/assay-btc/assay/services/explainer/treeshap"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/trees"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// benchTreeSHAP times exact Shapley values beside the shap package's, on the same trees.
func benchTreeSHAP(l *lab) error {
	r := &treeRace{lab: l, file: filepath.Join(l.own, "treeshap.safetensors")}
	if err := r.makeRows(); err != nil {
		return err
	}
	boosted := trees.Defaults(trees.Boosted)
	boosted.Trees, boosted.Leaves, boosted.Depth = 300, 63, 0
	fmt.Printf("\nTreeSHAP on rows simulated from Elliptic's\n  %-22s %5s %8s %10s %10s %8s %11s\n", "", "rows", "threads", "shap", "Assay", "faster", "largest gap")
	for _, entry := range []struct {
		name, kind string
		settings   trees.Settings
		rows       int
	}{
		{"gbt, 300 x 63 leaves", trees.Boosted, boosted, 1000},
		{"forest of 100", trees.Forest, trees.Defaults(trees.Forest), 20},
	} {
		m, err := trees.Train(context.Background(), entry.kind, r.train, entry.settings, learn.Run{Seed: r.seed})
		if err != nil {
			return err
		}
		for _, race := range [][2]int{{entry.rows, 1}, {entry.rows, 2}, {1, 1}} {
			if err := r.raceSHAP(entry.name, m, r.test.X.Slice(0, race[0]), race[1]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *treeRace) raceSHAP(name string, m *trees.Model, x dataset.Matrix, threads int) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	ours, theirs, gap := make([]time.Duration, r.runs), make([]time.Duration, r.runs), 0.0
	for run := range r.runs {
		start := time.Now()
		base, values, err := treeshap.New(m).Values(context.Background(), x, 1)
		if ours[run] = time.Since(start); err != nil {
			return err
		}
		var peer weights.Tensors
		if peer, theirs[run], err = r.peerSHAP(m, x, threads); err != nil {
			return err
		}
		peerBase, e1 := peer.Floats("shap.base", 1)
		peerValues, e2 := peer.Floats("shap.values", len(x.Data))
		if err := errors.Join(e1, e2); err != nil {
			return err
		}
		gap = max(gap, math.Abs(base-float64(peerBase[0])))
		for i, v := range peerValues {
			gap = max(gap, math.Abs(values[i/x.Cols][i%x.Cols]-float64(v)))
		}
	}
	fmt.Printf("  %-22s %5d %8d %8.4f s %8.4f s %7.1fx %11.0e\n", name, x.Rows, threads, median(theirs).Seconds(), median(ours).Seconds(), ratio(median(theirs), median(ours)), gap)
	if gap > 1e-5 || math.IsNaN(gap) {
		return errors.New("the values differ from the shap package's")
	}
	return nil
}

func (r *treeRace) peerSHAP(m *trees.Model, x dataset.Matrix, threads int) (weights.Tensors, time.Duration, error) {
	tensors := m.Tensors()
	tensors["x"] = weights.Floats(x.Data, x.Rows, x.Cols)
	if err := os.WriteFile(r.file, tensors.Encode(nil), 0o600); err != nil {
		return nil, 0, err
	}
	out, err := r.python("treeshap.py", r.file, strconv.Itoa(threads))
	if err != nil {
		return nil, 0, err
	}
	took, e1 := time.ParseDuration(strings.TrimSpace(string(out)) + "ns")
	file, e2 := os.ReadFile(r.file)
	tensors, e3 := weights.Decode(file)
	return tensors, took, errors.Join(e1, e2, e3)
}
