//go:build linux

// Bench times Assay against the hashing floor, and prints ratios from one run.
// See docs/benchmarks.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

// suites are what can be named on the command line.
var suites = map[string]func(*lab) error{
	"addresses": benchAddresses,
	"budget":    benchBudget,
	"chains":    benchChainFeatures,
	"cluster":   benchCluster,
	"elliptic":  benchElliptic,
	"export":    benchExport,
	"follow":    benchFollow,
	"gnnshap":   benchGNNShap,
	"labels":    benchLabels,
	"layers":    benchLayers,
	"lookups":   benchLookUps,
	"lstm":      benchLSTM,
	"measures":  benchMeasures,
	"mixing":    benchMixing,
	"network":   benchNetworkStudy,
	"networks":  benchNetworks,
	"node":      benchNode,
	"outliers":  benchOutliers,
	"relays":    benchRelays,
	"replay":    benchReplay,
	"scan":      benchScan,
	"score":     benchScore,
	"screen":    benchScreen,
	"study":     benchStudy,
	"trace":     benchTrace,
	"trees":     benchTrees,
	"treeshap":  benchTreeSHAP,
	"web":       benchWeb,
}

func main() {
	log.SetFlags(0)
	l := new(lab)
	sizes := flag.String("transactions", "4000000", "sizes of chain, separated by commas; the first is the base of the growth ratios")
	flag.Uint64Var(&l.seed, "seed", 0, "the chains' seed (default: a new one)")
	flag.StringVar(&l.dir, "dir", "", "a folder that keeps the chains between runs (default: a temporary one)")
	flag.IntVar(&l.runs, "runs", 3, "how often to time each thing; the median counts")
	flag.BoolVar(&l.warm, "warm", false, "leave the block files in the page cache")
	flag.StringVar(&l.interpreter, "python", "python3", "a Python that has the peers installed")
	flag.IntVar(&l.blocks, "blocks", followedBlocks, "how many blocks to follow, if fewer")
	flag.Usage = func() {
		log.Printf("Usage: go run ./bench [flags] [%s]...", strings.Join(slices.Sorted(maps.Keys(suites)), "|"))
		flag.PrintDefaults()
	}
	flag.Parse()
	for size := range strings.SplitSeq(*sizes, ",") {
		n, err := strconv.ParseInt(size, 10, 64)
		if err != nil {
			log.Fatal("-transactions: ", err)
		}
		l.sizes = append(l.sizes, n)
	}
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"scan"}
	}
	if err := run(l, names); err != nil {
		log.Fatal(err)
	}
}

func run(l *lab, names []string) error {
	if l.dir == "" {
		dir, err := os.MkdirTemp("", "assay-bench-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		l.dir = dir
	}
	err := os.MkdirAll(l.dir, 0o750)
	if err == nil {
		l.own, err = os.MkdirTemp(l.dir, "run-")
	}
	if err != nil {
		return err
	}
	defer os.RemoveAll(l.own)
	l.prepare()
	for _, name := range names {
		if suites[name] == nil {
			return fmt.Errorf("there is no benchmark %q", name)
		}
		if err := suites[name](l); err != nil {
			return err
		}
	}
	return nil
}
