//go:build linux

package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/assay-btc/assay/e2e/cluster"
)

// benchCluster compares the CPU of a cluster's scan, in all its processes, with
// that of the embedded scan. It needs the program temporal.
func benchCluster(l *lab) error {
	for _, txs := range l.sizes {
		c, err := l.chain(txs)
		if err != nil {
			return err
		}
		var embedded, totals, walls []time.Duration
		roles := map[string][]time.Duration{}
		for range l.runs {
			alone, digest, err := l.scanAlone(c, "3")
			if err = errors.Join(err, os.RemoveAll(l.operated())); err != nil {
				return err
			}
			scan, used, err := l.scanOnCluster(c, digest)
			if err != nil {
				return err
			}
			var total time.Duration
			for role, cpu := range used {
				roles[role], total = append(roles[role], cpu), total+cpu
			}
			embedded, totals, walls = append(embedded, alone.cpu), append(totals, total), append(walls, scan.wall)
		}
		fmt.Printf("\nscan of %d transactions on a cluster: 3 shards, 2 parsers, 2 graphers, 3 NATS nodes\n", txs)
		fmt.Printf("  embedded            %.2f s of CPU\n", median(embedded).Seconds())
		fmt.Printf("  cluster             %.2f s of CPU in %.2f s: %.2f times the embedded scan\n", median(totals).Seconds(), median(walls).Seconds(), ratio(median(totals), median(embedded)))
		for _, role := range slices.Sorted(maps.Keys(roles)) {
			fmt.Printf("    %-18s%.2f s\n", role, median(roles[role]).Seconds())
		}
	}
	return nil
}

// operated is the data folder of the benchmarks of the operator's tasks.
func (l *lab) operated() string { return filepath.Join(l.dir, "operated") }

func (l *lab) scanAlone(c *chain, shards string) (m measured, digest string, err error) {
	if err := errors.Join(os.RemoveAll(l.operated()), l.settle(c)); err != nil {
		return m, "", err
	}
	var status struct{ Digest string }
	if m, err = l.assay("--data", l.operated(), "--json", "scan", c.path, "--shards", shards); err == nil {
		err = m.decode(&status)
	}
	return m, status.Digest, err
}

// startCluster offers a source as "chain", and keeps its files in dir.
func (l *lab) startCluster(source, dir string, models bool) (running *cluster.Cluster, stop func()) {
	owner := &host{dir: dir}
	// The workers of a role share the cores, as the embedded scan's slots do.
	env := []string{fmt.Sprint("ASSAY_SLOTS=", max(runtime.NumCPU()/2, 1)), "ASSAY_RATE_LIMIT=0"}
	return cluster.Start(owner, cluster.Options{Binary: l.binary(), Models: models, Sources: map[string]string{"chain": source}, Env: env}), owner.close
}

// scanOnCluster gives the CPU of each role from the submission to the answer.
func (l *lab) scanOnCluster(c *chain, digest string) (scan measured, used map[string]time.Duration, err error) {
	running, stop := l.startCluster(c.path, l.own, false)
	defer stop()
	pids := map[int]string{running.Temporal.PID(): "Temporal"}
	for _, node := range running.NATS.Nodes {
		pids[node.PID()] = "NATS"
	}
	for _, p := range running.Processes {
		pids[p.PID()] = p.Role
	}
	used = map[string]time.Duration{}
	count := func(sign time.Duration) (err error) {
		for pid, role := range pids {
			cpu, problem := processTime(pid)
			used[role], err = used[role]+sign*cpu, errors.Join(err, problem)
		}
		return err
	}
	if err := errors.Join(l.settle(c), count(-1)); err != nil {
		return scan, nil, err
	}
	scan, err = l.assay("--server", running.Gateway.Address, "--token", running.Tokens["operator"], "--json", "scan", "chain")
	var status struct{ Digest string }
	if err = errors.Join(err, count(1), scan.decode(&status)); err == nil && status.Digest != digest {
		err = fmt.Errorf("the cluster's digest is %s, not %s", status.Digest, digest)
	}
	used["command"] = scan.cpu
	return scan, used, err
}

// processTime reads a process's CPU clock.
func processTime(pid int) (time.Duration, error) {
	var t unix.Timespec
	err := unix.ClockGettime(int32(^pid<<3|2), &t)
	return time.Duration(t.Nano()), err
}
