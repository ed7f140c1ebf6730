//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// benchReplay compares the replay of one deleted shard of eight with a full scan.
func benchReplay(l *lab) error {
	defer os.RemoveAll(l.operated())
	for _, txs := range l.sizes {
		c, err := l.chain(txs)
		if err != nil {
			return err
		}
		var scans, replays, verifies []time.Duration
		for run := range l.runs {
			scan, digest, err := l.scanAlone(c, "8")
			shard := fmt.Sprint((3 + run) % 8)
			if err = errors.Join(err, os.RemoveAll(filepath.Join(l.operated(), "shards", shard)), l.settle(c)); err != nil {
				return err
			}
			replay, err := l.assay("--data", l.operated(), "shards", "replay", shard)
			if err != nil {
				return err
			}
			verify, err := l.assay("--data", l.operated(), "shards", "verify")
			if err != nil || !bytes.Contains(verify.stdout, []byte(digest)) {
				return errors.Join(errors.New("the replay did not restore the digest"), err)
			}
			scans, replays, verifies = append(scans, scan.wall), append(replays, replay.wall), append(verifies, verify.wall)
		}
		fmt.Printf("\nreplay of one shard of 8, of %d transactions\n", txs)
		fmt.Printf("  full scan           %.2f s\n", median(scans).Seconds())
		fmt.Printf("  replay              %.2f s: %.2f of the scan\n", median(replays).Seconds(), ratio(median(replays), median(scans)))
		fmt.Printf("  verify all shards   %.2f s: %.2f of the scan\n", median(verifies).Seconds(), ratio(median(verifies), median(scans)))
	}
	return nil
}
