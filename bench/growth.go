//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// The larger chain of each shape is growthFactor times the smaller.
const growthFactor = 4

// growthFeatures run on a store with a model, in place of the chain that it learned from.
var growthFeatures = slices.Concat(
	[]feature{{name: "scan", method: "SubmitScan", request: `{"source":"$source","rescan":true}`}},
	lookUpFeatures, chainFeatures, traces(true)[1:], modelFeatures[2:])

// benchGrowth looks for what grows faster than its input, on chains that strain one thing each.
// It counts the server's CPU time, for one call of each feature over gRPC.
func benchGrowth(l *lab) (failed error) {
	trained, err := l.trainedStore()
	if err != nil {
		return err
	}
	times := map[string][][2]time.Duration{} // by feature, shape and size
	for _, f := range growthFeatures {
		times[f.name] = make([][2]time.Duration, len(shapes))
	}
	for i, shape := range shapes {
		if l.shape != "" && l.shape != shape.unit {
			continue
		}
		for size, units := range []int{shape.units(l) / growthFactor, shape.units(l)} {
			log.Printf("Timing %d %s", units, shape.unit)
			err := l.timeShape(shape, units, trained, func(f feature, cpu time.Duration) { times[f.name][i][size] = cpu })
			if err != nil {
				failed = errors.Join(failed, fmt.Errorf("%d %s: %w", units, shape.unit, err))
			}
		}
	}
	fmt.Printf("\nCrafted chains: the server's CPU in ms, in µs a unit, and a unit against one of a chain 1/%d the size.\n", growthFactor)
	fmt.Printf("That is 1 for linear growth, and %d for quadratic. Times under %s are left out.\n", growthFactor, noticeable)
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', tabwriter.AlignRight)
	fmt.Fprintf(w, "%-24s\t", "")
	for _, shape := range shapes {
		fmt.Fprintf(w, " |\t%d\t%s\tgrowth\t", shape.units(l), shape.unit)
	}
	fmt.Fprintln(w)
	for _, f := range growthFeatures {
		if !slices.ContainsFunc(times[f.name], func(t [2]time.Duration) bool { return t[1] >= noticeable }) {
			continue
		}
		fmt.Fprintf(w, "%-24s\t", f.name)
		for i, t := range times[f.name] {
			if t[1] < noticeable {
				t[1] = 0
			}
			fmt.Fprintf(w, " |\t%s\t%s\t%s\t", milliseconds(t[1]), multiple(t[1], time.Duration(shapes[i].units(l))*time.Microsecond), multiple(t[1], growthFactor*t[0]))
		}
		fmt.Fprintln(w)
	}
	return errors.Join(failed, w.Flush())
}

// noticeable is more than an idle server's own work adds to a call.
const noticeable = 20 * time.Millisecond

func (l *lab) trainedStore() (string, error) {
	c, err := l.chain(l.small())
	if err != nil {
		return "", err
	}
	data, err := l.scanned(c)
	if err == nil {
		_, err = l.assay("--data", data, "train", "gbt")
	}
	return data, err
}

func (l *lab) timeShape(shape shape, units int, trained string, note func(feature, time.Duration)) (failed error) {
	dir := filepath.Join(l.own, "session")
	if err := errors.Join(os.MkdirAll(filepath.Join(dir, "data"), 0o700), os.CopyFS(filepath.Join(dir, "data"), os.DirFS(trained))); err != nil {
		return err
	}
	crafted, about := shape.craft(units)
	// The listed address is screened too, beside more than are ever screened from the transactions near them.
	if err := cmp.Or(l.addList(about, "listed", about["origin"]), l.addList(about, "screened", about["screened"])); err != nil {
		return err
	}
	about["recent"], about["height"] = []string{"0"}, []string{fmt.Sprint(crafted.Height())}
	s, err := l.open(overGRPC, crafted.Write(&host{dir: dir}), dir)
	if err != nil {
		return err
	}
	defer func() { failed = errors.Join(failed, s.close()) }()
	for i, f := range growthFeatures {
		if i > 0 && (!l.only.MatchString(f.name) || shape.spared != nil && shape.spared.MatchString(f.name)) {
			continue
		}
		before, err := processTime(s.server.process.Process.Pid)
		if err == nil {
			_, err = s.run(f, about, 0)
		}
		after, problem := processTime(s.server.process.Process.Pid)
		if err = cmp.Or(err, problem); err == nil {
			note(f, after-before)
		}
		if err == nil && i == 0 {
			err = errors.Join(addFindings(assayv1.NewGatewayServiceClient(s.conn), about), s.restart())
		}
		if err != nil && !errors.Is(err, errAbsent) {
			if failed = errors.Join(failed, fmt.Errorf("%s: %w", f.name, err)); i == 0 {
				break
			}
		}
	}
	return failed
}
