// Package registry keeps models in JetStream.
//
//	KV assay-kept-models        NAME: the versions of that name
//	objects assay-kept-models   ID.model, ID.weights and ID.tested of a version; its top scores and explanations
//
// Objects are written once, and before the key that names them.
package registry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/memo"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/pipeline"
)

const (
	// Format numbers the layout of the keys, the objects and the tensors.
	Format = 1

	bucket = catalog.KeptPrefix + "models"
)

// ErrNoModel is a name or a version that is not stored.
var ErrNoModel = errors.New("no such model")

// Registry is safe for concurrent use.
type Registry struct {
	catalog *catalog.Catalog
	kv      jetstream.KeyValue
	objects jetstream.ObjectStore
	records memo.Cache[string, *assayv1.Model]
	fitted  memo.Cache[string, *pipeline.Model]
}

// Open binds to the buckets, creating them if they are missing.
func Open(ctx context.Context, c *catalog.Catalog) (r *Registry, err error) {
	r = &Registry{catalog: c}
	r.records.Size, r.fitted.Size = 64, 4
	if r.kv, err = c.Bucket(ctx, bucket); err == nil {
		r.objects, err = c.Objects(ctx, bucket)
	}
	return r, err
}

// history is a name's key. It outlives its versions, so that no number is used twice.
type history struct {
	Format   int     `json:"format"`
	Last     int32   `json:"last"`
	Versions []Entry `json:"versions"`
}

// Entry is one version of a model.
type Entry struct {
	Name    string `json:"name"`
	Version int32  `json:"version"`
	// ID starts the names of its objects.
	ID string `json:"id"`
	// Top names the object with its top scores, which Scoring describes.
	Top     string           `json:"top,omitempty"`
	Scoring *assayv1.Scoring `json:"scoring,omitempty"`
}

func (e Entry) String() string { return fmt.Sprintf("%s@%d", e.Name, e.Version) }

var validName = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z._-]{0,63}$`)

// CheckName refuses a name that a key, a URL or a file could not have as it is.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return errors.New("a model's name is up to 64 letters, digits, dots, dashes and underscores, and starts with a letter or a digit")
	}
	return nil
}

// key keeps dots from splitting a name into levels.
func key(name string) string { return strings.ReplaceAll(name, ".", "=") }

func parse(value []byte) (h history, err error) {
	if value != nil {
		err = json.Unmarshal(value, &h)
	}
	if h.Format > Format {
		err = fmt.Errorf("the models have format %d, and this Assay reads up to %d; upgrade Assay", h.Format, Format)
	}
	return h, err
}

func (r *Registry) change(ctx context.Context, name string, do func(*history) error) error {
	return catalog.Swap(ctx, r.kv, key(name), func(old []byte) ([]byte, error) {
		h, err := parse(old)
		if h.Format = Format; err == nil {
			err = do(&h)
		}
		if err != nil {
			return nil, err
		}
		return json.Marshal(h)
	})
}

// Versions gives the one that NAME@VERSION names, or all of a NAME, oldest first.
func (r *Registry) Versions(ctx context.Context, model string) ([]Entry, error) {
	name, version, one := strings.Cut(model, "@")
	var h history
	if CheckName(name) == nil {
		entry, err := r.kv.Get(ctx, key(name))
		if err == nil {
			h, err = parse(entry.Value())
		}
		if err != nil && !errors.Is(err, jetstream.ErrKeyNotFound) {
			return nil, err
		}
	}
	found := slices.DeleteFunc(h.Versions, func(e Entry) bool { return one && strconv.Itoa(int(e.Version)) != version })
	if len(found) == 0 {
		return nil, fmt.Errorf("%w as %.80q; `assay models list` shows them", ErrNoModel, model)
	}
	return found, nil
}

// Find is Versions with the latest standing for a name.
func (r *Registry) Find(ctx context.Context, model string) (Entry, error) {
	found, err := r.Versions(ctx, model)
	if err != nil {
		return Entry{}, err
	}
	return found[len(found)-1], nil
}

// All lists every version, by name.
func (r *Registry) All(ctx context.Context) (all []Entry, err error) {
	err = catalog.Entries(ctx, r.kv, ">", func(entry jetstream.KeyValueEntry) error {
		h, err := parse(entry.Value())
		all = append(all, h.Versions...)
		return err
	})
	slices.SortStableFunc(all, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return all, err
}

// ErrNotScored comes with the entry of a model that has not scored the graph.
var ErrNotScored = errors.New("that model has not scored the graph")

// FindScoring is Find for a model that has scored the graph. With no name it gives
// the last that did, or an empty entry.
func (r *Registry) FindScoring(ctx context.Context, name string) (latest Entry, err error) {
	if name != "" {
		if latest, err = r.Find(ctx, name); err == nil && latest.Scoring == nil {
			err = ErrNotScored
		}
		return latest, err
	}
	all, err := r.All(ctx)
	for _, e := range all {
		if e.Scoring != nil && e.Scoring.GetTime() >= latest.Scoring.GetTime() {
			latest = e
		}
	}
	return latest, err
}
