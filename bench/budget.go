//go:build linux

package main

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/embedded/natsd"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/services/shard/store"
)

// benchBudget says where the store's bytes go.
func benchBudget(l *lab) error {
	c, err := l.chain(l.sizes[0])
	if err != nil {
		return err
	}
	data, err := l.scanned(c)
	if err != nil {
		return err
	}
	fmt.Printf("\ntables of %d transactions\n", c.txs)
	sizes, err := tableSizes(data)
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		fmt.Printf("  %-14s %.1f bytes a transaction\n", name, ratio(sizes[name], c.txs))
	}
	return err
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
