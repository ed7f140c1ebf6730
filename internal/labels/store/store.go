// Package store keeps labels in JetStream. A change writes one object and swaps
// one key, so a reader sees all of it or none.
//
//	KV assay-kept-labels        head: the name of the latest object
//	objects assay-kept-labels   named by their SHA-256, each written once and kept for ever
//
// An object is a line of JSON, its Directory, and then a labels.Table that has
// the whole of each list that the change touched.
package store

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/memo"
)

const (
	// Format numbers the layout of the objects.
	Format = 1

	bucket  = catalog.KeptPrefix + "labels"
	headKey = "head"
	// readTimeout ends the read of an object whose server has died under it.
	readTimeout = time.Minute
)

// Version is the labels after one change.
type Version struct {
	*Directory
	Tags *labels.Lists
}

// InForce leaves out the demo's labels, unless the graph is the demo's.
func (v *Version) InForce(m *graph.Manifest) *labels.Lists {
	if m.Source.Disposable {
		return v.Tags
	}
	return v.Tags.Without(labels.DemoSource)
}

// Store is safe for concurrent use.
type Store struct {
	kv      jetstream.KeyValue
	objects jetstream.ObjectStore
	latest  memo.Cache[string, *Version]
}

// Open binds to the buckets, creating them if they are missing.
func Open(ctx context.Context, c *catalog.Catalog) (s *Store, err error) {
	s = new(Store)
	s.kv, s.objects, err = c.Buckets(ctx, bucket)
	return s, err
}

// Current costs one read of a key while the labels are unchanged.
func (s *Store) Current(ctx context.Context) (*Version, error) {
	name, _, err := catalog.Value(ctx, s.kv, headKey)
	if err != nil {
		return nil, fmt.Errorf("read the labels: %w", err)
	}
	return s.cached(ctx, string(name))
}

func (s *Store) cached(ctx context.Context, name string) (*Version, error) {
	return s.latest.Get(ctx, name, func() (*Version, error) { return s.load(ctx, name) })
}

func (s *Store) load(ctx context.Context, name string) (*Version, error) {
	if name == "" {
		return &Version{new(Directory), new(labels.Lists)}, nil
	}
	d, own, err := s.read(ctx, name, true)
	if err != nil {
		return nil, err
	}
	byObject := map[string]map[string]labels.Summary{}
	for source, list := range d.Lists {
		if byObject[list.Object] == nil {
			byObject[list.Object] = map[string]labels.Summary{}
		}
		byObject[list.Object][source] = list.Summary
	}
	v := &Version{d, &labels.Lists{Version: d.Version()}}
	for _, object := range slices.Sorted(maps.Keys(byObject)) {
		table := own
		if object != name {
			if _, table, err = s.read(ctx, object, true); err != nil {
				return nil, err
			}
		}
		v.Tags.Parts = append(v.Tags.Parts, labels.Part{Table: table, Lists: byObject[object]})
	}
	return v, nil
}

// read gives an object's directory and, if asked, its table.
func (s *Store) read(ctx context.Context, name string, whole bool) (d *Directory, table *labels.Table, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("read the labels in object %.12s: %w", name, err)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	object, err := s.objects.Get(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	defer object.Close()
	reader := bufio.NewReaderSize(object, 1<<17)
	line, err := reader.ReadBytes('\n')
	if err != nil {
		return nil, nil, err
	}
	d = &Directory{name: name}
	if err = json.Unmarshal(line, d); d.Format > Format {
		return nil, nil, catalog.Newer("it has", d.Format, Format)
	}
	for source, list := range d.Lists {
		if list.Object == "" {
			list.Object = name
			d.Lists[source] = list
		}
	}
	if err != nil || !whole {
		return d, nil, err
	}
	var data strings.Builder
	if info, err := object.Info(); err == nil {
		data.Grow(int(info.Size))
	}
	if _, err := io.Copy(&data, reader); err != nil { // which checks the SHA-256
		return nil, nil, err
	}
	table, err = labels.OpenTable(data.String())
	return d, table, err
}
