//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/weights"
)

func benchLSTM(l *lab) error {
	const steps, width = 10, 78
	batch, r := nets.Defaults(nets.LSTMTC).Batch, rand.New(rand.NewPCG(l.seed, 0))
	p := learn.Problem{X: dataset.NewMatrix(steps*batch, nets.Levels*width), Y: make([]int32, steps*batch), Classes: 2}
	for i := range p.X.Data {
		p.X.Data[i] = float32(r.NormFloat64())
	}
	for i := range p.Y {
		p.Y[i] = r.Int32N(2)
	}
	path, epochs := filepath.Join(l.own, "lstm.safetensors"), l.runs+1
	if err := os.WriteFile(path, weights.Tensors{"x": weights.Floats(p.X.Data, p.X.Rows, p.X.Cols), "y": weights.Ints(p.Y)}.Encode(nil), 0o600); err != nil {
		return err
	}
	fmt.Printf("\nAn epoch of LSTM-TC on %d random rows in batches of %d, beside PyTorch\n", p.X.Rows, batch)
	for _, threads := range []int{1, 2} {
		ours, err := trainNetwork(nets.LSTMTC, p, threads, epochs)
		if err != nil {
			return err
		}
		// Keeping freed memory makes the peer faster.
		out, err := l.python("lstm.py", "MALLOC_MMAP_MAX_=0", "MALLOC_TRIM_THRESHOLD_=17179869184", strconv.Itoa(threads), strconv.Itoa(epochs), strconv.Itoa(batch), path)
		if err != nil {
			return err
		}
		var peer networkRun
		if err := json.Unmarshal(out, &peer); err != nil {
			return err
		}
		fmt.Printf("threads %d: %.3f s against %.3f s, %.2f times as fast\n", threads, ours.epoch().Seconds(), peer.epoch().Seconds(), ratio(peer.epoch(), ours.epoch()))
	}
	return nil
}
