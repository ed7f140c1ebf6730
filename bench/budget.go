//go:build linux

package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/embedded/natsd"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/services/shard/store"
)

// benchBudget says where a scan's time and bytes go.
func benchBudget(l *lab) error {
	for _, txs := range l.sizes {
		c, err := l.chain(txs)
		if err != nil {
			return err
		}
		if err := l.budget(c); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) budget(c *chain) error {
	data := filepath.Join(l.own, "budget")
	defer os.RemoveAll(data)
	if err := l.settle(c); err != nil {
		return err
	}
	scan, err := l.assay("--data", data, "scan", c.path, "-v")
	if err != nil {
		return err
	}
	fmt.Printf("\nbudget of a scan of %d transactions, in %.1f s\n", c.txs, scan.wall.Seconds())
	if err := printStages(scan.stderr, c.txs); err != nil {
		return err
	}
	fmt.Printf("  shuffle files  %.1f bytes a transaction\n", ratio(scan.written, c.txs))
	sizes, err := tableSizes(data)
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		fmt.Printf("  %-14s %.1f bytes a transaction\n", name, ratio(sizes[name], c.txs))
	}
	return err
}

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
		fmt.Printf("  %-14s %.2f µs a transaction\n", stages[i], ends[stages[i]].Sub(ends[stages[i-1]]).Seconds()*1e6/float64(txs))
	}
	return nil
}

func tableSizes(data string) (map[string]int64, error) {
	ctx := context.Background()
	m, err := manifestOf(ctx, data)
	if err != nil {
		return nil, err
	}
	sizes := map[string]int64{}
	for n := range m.Shards {
		shard := store.New(store.Dir(data, n), store.Options{ReadOnly: true, Cache: store.NewCache(0)})
		defer shard.Close()
		for _, name := range m.Tables(n) {
			if err := shard.Read(ctx, name, func(part []byte) error { sizes[path.Base(name)] += int64(len(part)); return nil }); err != nil {
				return nil, err
			}
		}
	}
	return sizes, nil
}

func manifestOf(ctx context.Context, data string) (*graph.Manifest, error) {
	server, err := natsd.Start(filepath.Join(data, "catalog"))
	if err != nil {
		return nil, err
	}
	defer server.Close()
	conn, err := server.Connect()
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	js, err := jetstream.New(conn)
	if err != nil {
		return nil, err
	}
	c, err := catalog.Open(ctx, js, 1)
	if err != nil {
		return nil, err
	}
	_, m, err := c.Current(ctx)
	return m, err
}
