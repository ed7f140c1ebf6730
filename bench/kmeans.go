//go:build linux

package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/assay-btc/assay/services/trainer/unsupervised"
)

// benchKMeans times k-means beside scikit-learn.
func benchKMeans(l *lab) error {
	for _, rows := range []int{20_000, 200_000} {
		if err := l.compareKMeans(madeUpPoints(l.seed, rows)); err != nil {
			return err
		}
	}
	return nil
}

// madeUpPoints lie in groups that overlap, and that outnumber the clusters.
func madeUpPoints(seed uint64, rows int) unsupervised.Points {
	const width, groups = 12, 30
	random := rand.New(rand.NewPCG(seed, 0))
	x, centres := unsupervised.NewPoints(rows, width), unsupervised.NewPoints(groups, width)
	for i := range centres.Values {
		centres.Values[i] = random.NormFloat64()
	}
	for i := range rows {
		for n, centre := range centres.Row(random.IntN(groups)) {
			x.Row(i)[n] = centre + random.NormFloat64()
		}
	}
	return x
}

func (l *lab) compareKMeans(x unsupervised.Points) error {
	const k = 8
	type timed struct {
		Name             string
		Seconds, Inertia float64
	}
	var times []time.Duration
	var centres unsupervised.Points
	for range l.runs {
		began := time.Now()
		centres, _, _ = unsupervised.KMeans(context.Background(), x, x.First(k)) // only its context can fail it
		times = append(times, time.Since(began))
	}
	ours := timed{Name: "Assay", Seconds: median(times).Seconds()}
	for i := range x.Len() {
		_, squared := centres.Nearest(x.Row(i))
		ours.Inertia += squared
	}
	path := filepath.Join(l.own, "points")
	data, err := binary.Append(nil, binary.LittleEndian, x.Values)
	if err == nil {
		err = os.WriteFile(path, data, 0o600)
	}
	if err == nil {
		data, err = l.python("unsupervised.py", fmt.Sprint("OMP_NUM_THREADS=", runtime.GOMAXPROCS(0)), path, fmt.Sprint(x.Width), fmt.Sprint(k), fmt.Sprint(l.runs))
	}
	var peers []timed
	if err == nil {
		err = json.Unmarshal(data, &peers)
	}
	if err != nil {
		return err
	}
	fmt.Printf("\nk-means of %d made-up points in %d dimensions, from the same %d centres, %d threads\n", x.Len(), x.Width, k, runtime.GOMAXPROCS(0))
	for _, m := range append([]timed{ours}, peers...) {
		fmt.Printf("  %-20s %6.3f s, %4.1f times Assay's; inertia %.1f\n", m.Name, m.Seconds, m.Seconds/ours.Seconds, m.Inertia)
	}
	return nil
}
