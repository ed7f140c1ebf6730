//go:build linux

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/elliptic"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/trees"
	"github.com/assay-btc/assay/services/trainer/weights"
)

const treeRows = 30_000

// treeFit is a timed fit, and its probabilities of the held-out rows being illicit.
type treeFit struct {
	Train, Predict time.Duration
	Illicit        []float32
}

// treeRace has the rows that every learner gets.
type treeRace struct {
	*lab
	train, test learn.Problem
	file        string
}

// benchTrees times boosting beside LightGBM, and a forest beside scikit-learn's.
func benchTrees(l *lab) error {
	r := &treeRace{lab: l, file: filepath.Join(l.own, "trees.safetensors")}
	if err := r.makeRows(); err != nil {
		return err
	}
	whole := trees.Defaults(trees.Boosted)
	whole.Trees, whole.Leaves, whole.Depth, whole.FeatureShare, whole.RowShare = 300, 63, 0, 1, 1
	sampled := whole
	sampled.RowShare = trees.Defaults(trees.Boosted).RowShare
	for _, threads := range []int{1, 2} {
		fmt.Printf("\ntrees on %d x %d rows simulated from Elliptic's, threads: %d\n", treeRows, r.train.X.Cols, threads)
		fmt.Printf("  %-30s %8s %7s %9s %9s %7s %9s\n", "", "train", "faster", "predict", "accuracy", "F1", "log loss")
		var peer time.Duration
		for _, entry := range []struct {
			name, kind string
			settings   trees.Settings
			peer       bool
		}{
			{"LightGBM, 300 x 63 leaves", trees.Boosted, whole, true},
			{"  Assay, every row", trees.Boosted, whole, false},
			{"  Assay, default row_share", trees.Boosted, sampled, false},
			{"scikit-learn, forest of 100", trees.Forest, trees.Defaults(trees.Forest), true},
			{"  Assay", trees.Forest, trees.Defaults(trees.Forest), false},
		} {
			fit, fits := r.ours, make([]treeFit, l.runs)
			if entry.peer {
				fit = r.theirs
			}
			for i := range fits {
				var err error
				if fits[i], err = fit(entry.kind, entry.settings, threads); err != nil {
					return err
				}
			}
			slices.SortFunc(fits, func(a, b treeFit) int { return cmp.Compare(a.Train, b.Train) })
			f := fits[len(fits)/2]
			if entry.peer {
				peer = f.Train
			}
			fmt.Printf("  %-30s %6.2f s %6.1fx %7.3f s %s\n", entry.name, f.Train.Seconds(), ratio(peer, f.Train), f.Predict.Seconds(), r.judge(f))
		}
	}
	return r.timeScoring()
}

// makeRows makes the training and the held-out rows from different labelled rows of Elliptic's.
func (r *treeRace) makeRows() error {
	data := cmp.Or(os.Getenv("ASSAY_TEST_DATA"), filepath.Join("..", "shared", "data"))
	set, err := elliptic.Load(context.Background(), filepath.Join(data, "elliptic"))
	if err != nil {
		return fmt.Errorf("ASSAY_TEST_DATA names the folder that has the folder elliptic: %w", err)
	}
	random, labelled := rand.New(rand.NewPCG(r.seed, 0)), dataset.Labelled(set.Y)
	random.Shuffle(len(labelled), func(i, j int) { labelled[i], labelled[j] = labelled[j], labelled[i] })
	r.train, r.test = blurRows(set, labelled[len(labelled)/3:], random), blurRows(set, labelled[:len(labelled)/3], random)
	tensors := weights.Tensors{
		"x": weights.Floats(r.train.X.Data, treeRows, set.X.Cols), "y": weights.Ints(r.train.Y),
		"held_out": weights.Floats(r.test.X.Data, treeRows, set.X.Cols),
	}
	return os.WriteFile(r.file, tensors.Encode(nil), 0o600)
}

// blurRows copies some rows many times. Each value moves up to a tenth of the way
// to that of any other row, or in half of the cases from 90% to all of the way.
// One label in a hundred is flipped.
func blurRows(set *dataset.Set, from []int32, random *rand.Rand) learn.Problem {
	p := learn.Problem{X: dataset.NewMatrix(treeRows, set.X.Cols), Y: make([]int32, treeRows), Classes: 2}
	for row := range p.Y {
		source := from[random.IntN(len(from))]
		if p.Y[row] = set.Y[source]; random.IntN(100) == 0 {
			p.Y[row] ^= 1
		}
		for column, v := range set.X.Row(int(source)) {
			way := random.Float32()/10 + 0.9*float32(random.IntN(2))
			p.X.Row(row)[column] = v + way*(set.X.Row(random.IntN(set.X.Rows))[column]-v)
		}
	}
	return p
}

func (r *treeRace) ours(kind string, s trees.Settings, threads int) (f treeFit, err error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	start := time.Now()
	m, err := trees.Train(context.Background(), kind, r.train, s, learn.Run{Seed: r.seed})
	if err != nil {
		return f, err
	}
	f.Train, start = time.Since(start), time.Now()
	p := m.Predict(r.test.X, dataset.Graph{})
	f.Predict = time.Since(start)
	for row := range p.Rows {
		f.Illicit = append(f.Illicit, p.Row(row)[dataset.Illicit])
	}
	return f, nil
}

func (r *treeRace) theirs(kind string, s trees.Settings, threads int) (f treeFit, err error) {
	settings, _ := json.Marshal(s) // it holds only finite numbers
	out, err := r.python("trees.py", "OMP_NUM_THREADS="+strconv.Itoa(threads), r.file, kind, string(settings), strconv.Itoa(threads))
	if err == nil {
		err = json.Unmarshal(out, &f)
	}
	return f, err
}

// judge gives the accuracy, the illicit class's F1 and the log loss.
func (r *treeRace) judge(f treeFit) string {
	var found, wrong, loss float64
	for row, p := range f.Illicit {
		illicit := r.test.Y[row] == dataset.Illicit
		if p > 0.5 != illicit {
			wrong++
		} else if illicit {
			found++
		}
		if !illicit {
			p = 1 - p
		}
		loss -= math.Log(max(float64(p), 1e-7))
	}
	return fmt.Sprintf("%9.4f %7.4f %9.4f", 1-wrong/treeRows, 2*found/(2*found+wrong), loss/treeRows)
}

func (r *treeRace) timeScoring() error {
	m, err := trees.Train(context.Background(), trees.Boosted, r.train, trees.Defaults(trees.Boosted), learn.Run{Seed: r.seed})
	if err != nil {
		return err
	}
	start, rows := time.Now(), 0
	for ; rows < int(r.sizes[0]); rows += treeRows {
		m.Predict(r.test.X, dataset.Graph{})
	}
	fmt.Printf("\nA default gbt scores %d rows in %.2f s on all cores\n", rows, time.Since(start).Seconds())
	return nil
}
