//go:build linux

package main

import (
	"fmt"
	"os"
	"strconv"
	"text/tabwriter"
	"time"
)

// printFeatures takes the small input first, and the large one second.
func printFeatures(inputs []*sample) error {
	fmt.Println()
	for _, in := range inputs {
		fmt.Printf("%-5s %d blocks, %d MB; its hashing floor is %s ms\n", in.name, len(in.Blocks), in.bytes/1e6, milliseconds(in.floor))
	}
	fmt.Println("Under each chain's name are milliseconds over gRPC, and then the other interfaces' times as multiples of that.")
	fmt.Println("The last four columns are of the large chain. A feature with * covers only the last blocks (see -part).")
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', tabwriter.AlignRight)
	fmt.Fprintf(w, "%-24s\t", "")
	for _, in := range inputs {
		fmt.Fprintf(w, " |\t%s\tCLI\tREST\tcluster\t", in.name)
	}
	fmt.Fprintln(w, " |\t/floor\t/small\tp99 ms\tCLI MiB\t")
	for _, f := range append([]feature{first}, laterFeatures...) {
		base := overGRPC
		if f.method == "" {
			base = byCommand
		}
		small, large := inputs[0].cells[base][f.name], inputs[1].cells[base][f.name]
		if small == (cell{}) && large == (cell{}) {
			continue
		}
		fmt.Fprintf(w, "%-24s\t", f.name)
		for _, in := range inputs {
			fmt.Fprint(w, " |\t")
			for kind := range interfaces {
				fmt.Fprint(w, in.cells[kind][f.name].beside(in.cells[overGRPC][f.name], kind == overGRPC), "\t")
			}
		}
		fmt.Fprintf(w, " |\t%s\t%s\t%s\t%s\t\n", multiple(large.median, inputs[1].floor), multiple(large.median, small.median),
			milliseconds(large.p99), figure(float64(inputs[1].cells[byCommand][f.name].anonymous>>20)))
	}
	return w.Flush()
}

func (c cell) beside(base cell, isBase bool) string {
	switch {
	case c.failed:
		return "failed"
	case isBase || c.median == 0:
		return milliseconds(c.median)
	case base.median == 0:
		return milliseconds(c.median) + " ms"
	}
	return multiple(c.median, base.median)
}

func milliseconds(d time.Duration) string { return multiple(d, time.Millisecond) }

func multiple(a, b time.Duration) string {
	if b == 0 {
		return "-"
	}
	return figure(ratio(a, b))
}

// figure gives at least two significant digits.
func figure(x float64) string {
	if x == 0 {
		return "-"
	}
	decimals := 0
	for scaled := x; scaled < 10; scaled *= 10 {
		decimals++
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}
