//go:build linux

package main

import (
	"fmt"
	"regexp"
	"slices"
	"time"
)

var taskDone = regexp.MustCompile(`time=(\S+) .*"task done".* task=\w+\.(\w+)\.`)

// printStages times each stage from the end of the one before.
func printStages(log []byte, txs int64) error {
	var stages []string
	ends := map[string]time.Time{}
	for _, match := range taskDone.FindAllStringSubmatch(string(log), -1) {
		at, err := time.Parse(time.RFC3339, match[1])
		if err != nil {
			return err
		}
		if ends[match[2]] = at; !slices.Contains(stages, match[2]) {
			stages = append(stages, match[2])
		}
	}
	for i := 1; i < len(stages); i++ {
		fmt.Printf("    %-17s %.2f µs a transaction\n", stages[i], ends[stages[i]].Sub(ends[stages[i-1]]).Seconds()*1e6/float64(txs))
	}
	return nil
}
