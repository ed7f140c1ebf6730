package backup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/assay-btc/assay/internal/catalog"
)

func valueFile(hash string) string { return "values/" + hash }

func hashOf(value []byte) string { return fmt.Sprintf("%x", sha256.Sum256(value)) }

// SaveBuckets copies all that users have stored.
func (f Folder) SaveBuckets(ctx context.Context, c *catalog.Catalog) (map[string]map[string]string, error) {
	buckets := map[string]map[string]string{}
	return buckets, c.EachKept(ctx, func(bucket, key string, value []byte) error {
		if buckets[bucket] == nil {
			buckets[bucket] = map[string]string{}
		}
		hash := hashOf(value)
		buckets[bucket][key] = hash
		if _, err := f.value(hash); err == nil {
			return nil
		}
		return f.write(valueFile(hash), value)
	})
}

func (f Folder) value(hash string) ([]byte, error) {
	value, err := os.ReadFile(filepath.Join(string(f), valueFile(filepath.Base(hash))))
	if err == nil && hashOf(value) != hash {
		err = errors.New(valueFile(hash) + " is damaged")
	}
	if err != nil {
		return nil, f.unusable(err)
	}
	return value, nil
}

// RestoreBuckets puts back what the catalog lacks, or with replace all. It
// changes nothing if the backup is damaged, and counts what it left as it was.
func (f Folder) RestoreBuckets(ctx context.Context, c *catalog.Catalog, index *Index, replace bool) (left int, err error) {
	for _, keys := range index.Buckets {
		for _, hash := range keys {
			if _, err := f.value(hash); err != nil {
				return 0, err
			}
		}
	}
	// Object stores sort after buckets, and must come first: a bucket's values name their objects.
	for _, bucket := range slices.Backward(slices.Sorted(maps.Keys(index.Buckets))) {
		for key, hash := range index.Buckets[bucket] {
			value, err := f.value(hash)
			if err != nil {
				return 0, err
			}
			if restored, err := c.PutKept(ctx, bucket, key, value, replace); err != nil {
				return 0, err
			} else if !restored {
				left++
			}
		}
	}
	return left, nil
}
