// Package catalog keeps in JetStream what says which data counts: the
// published manifest, the build in progress, its committed tasks, and the jobs.
//
//	KV assay-catalog      state: the one record that is swapped; job.ID: a job
//	KV assay-tasks        BUILD.STAGE.N: a committed result; BUILD.STAGE.N.failed
//	objects assay-plans   manifest/ID, build/ID and input/ID, each written once
package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/memo"
)

// Catalog is safe for concurrent use.
type Catalog struct {
	kv, tasks jetstream.KeyValue
	plans     jetstream.ObjectStore
	js        jetstream.JetStream
	replicas  int
	plan      memo.Cache[string, build.Build]
	manifest  atomic.Pointer[namedManifest]
}

// ErrGone is an object that a sweep has removed.
var ErrGone = errors.New("it is no longer in the catalog")

// Newer is the error for what a later release has stored. The subject ends in its verb: "the graph has".
func Newer(subject string, format, known int) error {
	return fmt.Errorf("%s format %d, and this Assay reads up to %d; upgrade Assay", subject, format, known)
}

// Open binds to the buckets, creating with this many replicas those that are missing.
func Open(ctx context.Context, js jetstream.JetStream, replicas int) (*Catalog, error) {
	c := &Catalog{js: js, replicas: replicas}
	var err error
	if c.kv, err = c.Bucket(ctx, "assay-catalog"); err != nil {
		return nil, err
	}
	if c.tasks, err = c.Bucket(ctx, "assay-tasks"); err != nil {
		return nil, err
	}
	c.plans, err = c.Objects(ctx, "assay-plans")
	return c, err
}

// Unreachable reports whether an error is one that JetStream gives while it
// elects a leader. It may also leave a request to time out.
func Unreachable(err error) bool {
	refusal := new(jetstream.APIError)
	return errors.As(err, &refusal) && refusal.Code == http.StatusServiceUnavailable ||
		errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrNoStreamResponse) || errors.Is(err, nats.ErrTimeout) || errors.Is(err, errWatchEnded)
}

func (c *Catalog) getJSON(ctx context.Context, name string, into any) error {
	data, err := ReadObject(ctx, c.plans, name)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func (c *Catalog) putJSON(ctx context.Context, name string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		_, err = c.plans.PutBytes(ctx, name, data)
	}
	return err
}
