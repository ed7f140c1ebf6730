//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/assay-btc/assay/internal/simulate"
)

// benchIterate times a whole scan beside bitcoin-iterate, which finds each transaction's fee on one core, and stores nothing.
func benchIterate(l *lab) error {
	if l.iterate == "" {
		return errors.New("-iterate must name bitcoin-iterate's binary")
	}
	c, err := l.simulated(simulate.Options{Transactions: l.large(), NoXOR: true}) // it cannot read other files
	if err != nil {
		return err
	}
	data := filepath.Join(l.own, "iterated")
	defer os.RemoveAll(data)
	var ours, theirs []time.Duration
	for range l.runs {
		if err := errors.Join(os.RemoveAll(data), l.settle(c)); err != nil {
			return err
		}
		scan, err := l.assay("--data", data, "scan", c.path)
		if err = errors.Join(err, l.settle(c)); err != nil {
			return err
		}
		peer, start := exec.Command(l.iterate, "-q", "-r", "--blockdir", c.Dir, "--tx", "%tF"), time.Now()
		peer.Stderr = os.Stderr
		fees, err := peer.Output()
		ours, theirs = append(ours, scan.wall), append(theirs, time.Since(start))
		if lines := int64(bytes.Count(fees, []byte("\n"))); err != nil || lines != c.txs {
			return errors.Join(fmt.Errorf("bitcoin-iterate gave the fees of %d of %d transactions", lines, c.txs), err)
		}
	}
	fmt.Printf("\nscan of %d transactions: %.2f s against bitcoin-iterate's %.2f s, %.2f times as fast\n",
		c.txs, median(ours).Seconds(), median(theirs).Seconds(), ratio(median(theirs), median(ours)))
	return nil
}
