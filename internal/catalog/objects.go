package catalog

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/nats-io/nats.go/jetstream"
)

// ReadObject gives ErrGone for an object that is not there.
func ReadObject(ctx context.Context, store jetstream.ObjectStore, name string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	data, err := store.GetBytes(ctx, name)
	if errors.Is(err, jetstream.ErrObjectNotFound) {
		err = ErrGone
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	return data, nil
}

// Prefixed picks the objects whose names start so.
func Prefixed(prefix string) func(*jetstream.ObjectInfo) bool {
	return func(o *jetstream.ObjectInfo) bool { return strings.HasPrefix(o.Name, prefix) }
}

// RemoveObjects deletes those that are picked.
func (c *Catalog) RemoveObjects(ctx context.Context, store jetstream.ObjectStore, picked func(*jetstream.ObjectInfo) bool) error {
	objects, err := listObjects(ctx, store)
	for _, object := range objects {
		if picked(object) {
			err = errors.Join(err, c.removeObject(ctx, object))
		}
	}
	return err
}

func listObjects(ctx context.Context, store jetstream.ObjectStore) ([]*jetstream.ObjectInfo, error) {
	objects, err := store.List(ctx)
	if errors.Is(err, jetstream.ErrNoObjectsFound) {
		return nil, nil
	}
	return objects, err
}

// removeObject deletes an object without the tombstone that the object store
// would keep for ever.
func (c *Catalog) removeObject(ctx context.Context, o *jetstream.ObjectInfo) error {
	stream, err := c.js.Stream(ctx, "OBJ_"+o.Bucket)
	if err != nil {
		return err
	}
	prefix := "$O." + o.Bucket
	return errors.Join(
		stream.Purge(ctx, jetstream.WithPurgeSubject(prefix+".C."+o.NUID)),
		stream.Purge(ctx, jetstream.WithPurgeSubject(prefix+".M."+base64.URLEncoding.EncodeToString([]byte(o.Name)))))
}
