package catalog

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/nats-io/nats.go/jetstream"
)

// KeptPrefix starts the name of every bucket and object store that holds what
// users made and no scan can rebuild. A backup takes all that have it. Objects
// there are written once, and named by values in the buckets.
const KeptPrefix = "assay-kept-"

// EachKept calls use with all such data. A bucket is named by its stream.
func (c *Catalog) EachKept(ctx context.Context, use func(bucket, key string, value []byte) error) error {
	lister := c.js.StreamNames(ctx)
	var streams []string
	for name := range lister.Name() {
		streams = append(streams, name)
	}
	if err := lister.Err(); err != nil {
		return err
	}
	slices.Sort(streams) // buckets first, so that every object which they name is listed after
	for _, stream := range streams {
		kind, name, _ := strings.Cut(stream, "_")
		if !strings.HasPrefix(name, KeptPrefix) {
			continue
		}
		each := c.eachValue
		if kind == "OBJ" {
			each = c.eachObject
		}
		if err := each(ctx, name, func(key string, value []byte) error { return use(stream, key, value) }); err != nil {
			return err
		}
	}
	return nil
}

func (c *Catalog) eachValue(ctx context.Context, name string, use func(string, []byte) error) error {
	kv, err := c.Bucket(ctx, name)
	if err != nil {
		return err
	}
	return Entries(ctx, kv, ">", func(entry jetstream.KeyValueEntry) error { return use(entry.Key(), entry.Value()) })
}

func (c *Catalog) eachObject(ctx context.Context, name string, use func(string, []byte) error) error {
	store, err := c.Objects(ctx, name)
	if err != nil {
		return err
	}
	objects, err := listObjects(ctx, store)
	for i := 0; i < len(objects) && err == nil; i++ {
		var value []byte
		if value, err = store.GetBytes(ctx, objects[i].Name); err == nil {
			err = use(objects[i].Name, value)
		}
	}
	return err
}

// PutKept is the inverse of EachKept. Without replace, it leaves a key that has
// another value, and returns false.
func (c *Catalog) PutKept(ctx context.Context, bucket, key string, value []byte, replace bool) (put bool, err error) {
	kind, name, _ := strings.Cut(bucket, "_")
	if !strings.HasPrefix(name, KeptPrefix) {
		return false, fmt.Errorf("%q is not a bucket of users' data", bucket)
	}
	if kind == "OBJ" {
		store, err := c.Objects(ctx, name)
		if err == nil {
			_, err = store.PutBytes(ctx, key, value)
		}
		return true, err
	}
	kv, err := c.Bucket(ctx, name)
	if err != nil {
		return false, err
	}
	err = Swap(ctx, kv, key, func(old []byte) ([]byte, error) {
		if put = old == nil || replace || bytes.Equal(old, value); put {
			return value, nil
		}
		return old, nil
	})
	return put, err
}
