package catalog

import (
	"context"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/build"
)

// PutBuild stores a build's plan.
func (c *Catalog) PutBuild(ctx context.Context, b *build.Build) error {
	if err := c.putJSON(ctx, "build/"+b.ID, b); err != nil {
		return err
	}
	_, err := c.plan.Get(ctx, b.ID, func() (build.Build, error) { return *b, nil })
	return err
}

// Plan reads a build without its results.
func (c *Catalog) Plan(ctx context.Context, id string) (*build.Build, error) {
	b, err := c.plan.Get(ctx, id, func() (b build.Build, err error) {
		err = c.getJSON(ctx, "build/"+id, &b)
		return b, err
	})
	return &b, err
}

// Build reads a build with the results of all that comes before a stage. The
// empty stage comes after all.
func (c *Catalog) Build(ctx context.Context, id string, stage build.Stage) (*build.Build, error) {
	b, err := c.Plan(ctx, id)
	if err != nil || len(b.Ranges) == 0 || len(b.Kind.Before(stage)) == 0 {
		return b, err
	}
	b.Results = map[build.Stage][]build.Result{}
	missing := 0
	for _, s := range b.Kind.Before(stage) {
		b.Results[s] = make([]build.Result, b.Tasks(s))
		missing += b.Tasks(s)
	}
	err = Entries(ctx, c.tasks, id+".*.*", func(entry jetstream.KeyValueEntry) error {
		e, err := parseEvent(entry)
		if results := b.Results[e.Stage]; err == nil && results != nil && results[e.Task].Attempt == "" {
			results[e.Task], missing = *e.Result, missing-1
		}
		return err
	})
	if err == nil && missing > 0 {
		err = fmt.Errorf("build %s lacks %d results of earlier stages", id, missing)
	}
	return b, err
}

// PutInputs stores the Input of each of a build's Parse tasks.
func (c *Catalog) PutInputs(ctx context.Context, id string, inputs [][]byte) error {
	return c.putJSON(ctx, "input/"+id, inputs)
}

// Inputs reads what PutInputs stored.
func (c *Catalog) Inputs(ctx context.Context, id string) (inputs [][]byte, err error) {
	return inputs, c.getJSON(ctx, "input/"+id, &inputs)
}
