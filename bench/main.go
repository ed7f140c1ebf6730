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
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// suites are what can be named on the command line.
var suites = map[string]func(*lab) error{
	"addresses": benchAddresses,
	"budget":    benchBudget,
	"chains":    benchChainFeatures,
	"cores":     benchCores,
	"cluster":   benchCluster,
	"elliptic":  benchElliptic,
	"features":  benchFeatures,
	"follow":    benchFollow,
	"gnnshap":   benchGNNShap,
	"growth":    benchGrowth,
	"iterate":   benchIterate,
	"kmeans":    benchKMeans,
	"layers":    benchLayers,
	"lstm":      benchLSTM,
	"measures":  benchMeasures,
	"mixing":    benchMixing,
	"networks":  benchNetworks,
	"node":      benchNode,
	"relays":    benchRelays,
	"replay":    benchReplay,
	"scan":      benchScan,
	"trees":     benchTrees,
	"treeshap":  benchTreeSHAP,
	"web":       benchWeb,
}

func main() {
	log.SetFlags(0)
	l := new(lab)
	sizes := flag.String("transactions", "4000000", "sizes of chain, separated by commas; the first is the base of the growth ratios (the features take a fortieth of a lone size)")
	flag.Uint64Var(&l.seed, "seed", 0, "the chains' seed (default: a new one)")
	flag.StringVar(&l.dir, "dir", "", "a folder that keeps the chains between runs (default: a temporary one)")
	flag.IntVar(&l.runs, "runs", 3, "how often to time each thing; the median counts")
	flag.BoolVar(&l.warm, "warm", false, "leave the block files in the page cache")
	flag.StringVar(&l.interpreter, "python", "python3", "a Python that has the peers installed")
	flag.IntVar(&l.blocks, "blocks", followedBlocks, "how many blocks to follow, if fewer")
	flag.StringVar(&l.iterate, "iterate", "", "bitcoin-iterate's binary")
	flag.StringVar(&l.built, "assay", "", "the binary to time (default: one built from this tree)")
	flag.IntVar(&l.part, "part", 10, "exports, studies and watches cover the last one in this many blocks")
	flag.StringVar(&l.shape, "shape", "", "craft only the chains of this unit: steps, addresses, blocks or inputs")
	only := flag.String("only", "", "time only the features whose names match this regular expression, and the scan")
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
	var err error
	if l.only, err = regexp.Compile(*only); err != nil {
		log.Fatal("-only: ", err)
	}
	if l.part < 1 || l.runs < 1 {
		log.Fatal("-part and -runs must be at least 1")
	}
	if err := run(l, flag.Args()); err != nil {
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
	var err error
	if l.dir, err = filepath.Abs(l.dir); err == nil {
		err = os.MkdirAll(l.dir, 0o750)
	}
	if err == nil {
		l.own, err = os.MkdirTemp(l.dir, "run-")
	}
	if err != nil {
		return err
	}
	defer os.RemoveAll(l.own)
	l.prepare()
	defer func() { fmt.Print(l.skipped) }()
	if len(names) == 0 {
		return benchAll(l)
	}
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
