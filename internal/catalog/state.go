package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/graph"
)

// State is the one record that says what is published and what is being built.
type State struct {
	// Graph names the published manifest, and is empty before the first scan.
	Graph string `json:"graph"`
	// Writer is the job that may change the graph.
	Writer string `json:"writer"`
	// Next is a job that waits for a follower, which would otherwise be back before it.
	Next string `json:"next,omitempty"`
	// Pending is the build in progress, or the one that a failed job left.
	Pending string `json:"pending"`
	// Incarnations are the shards' when the pending build began.
	Incarnations []string `json:"incarnations"`
	// Beside is a rescan that is under way, or was left unfinished.
	Beside *Beside `json:"beside,omitempty"`
	// Backup is the folder of the latest backup that has shards.
	Backup string `json:"backup"`
	// Epoch rises with every change. It follows the clock, so that it also
	// rises when a catalog is restored from a backup.
	Epoch int64 `json:"epoch"`
}

// Beside is what a rescan has made so far. While its stages run it is not the
// Writer, so that a job which follows a source can still add blocks.
type Beside struct {
	Job string `json:"job"`
	// Since is when the rescan last began or stopped, in Unix seconds.
	Since int64 `json:"since"`
	// Pending and Incarnations are as in State, while the rescan is not the Writer.
	Pending      string   `json:"pending"`
	Incarnations []string `json:"incarnations"`
	// Graph names the rescan's manifest once it only has to catch up.
	Graph string `json:"graph"`
}

// Base names the manifest that the Writer builds on.
func (s *State) Base() string {
	if s.Beside != nil && s.Beside.Job == s.Writer && s.Beside.Graph != "" {
		return s.Beside.Graph
	}
	return s.Graph
}

// Begun gives the shards' incarnations if a build is in progress, or else nil.
func (s *State) Begun(build string) []string {
	switch {
	case s.Pending == build:
		return s.Incarnations
	case s.Beside != nil && s.Beside.Pending == build:
		return s.Beside.Incarnations
	}
	return nil
}

const stateKey = "state"

// State reads the record.
func (c *Catalog) State(ctx context.Context) (s State, err error) {
	value, revision, err := Value(ctx, c.kv, stateKey)
	if err != nil {
		return s, fmt.Errorf("read the catalog: %w", err)
	}
	if revision != 0 {
		err = json.Unmarshal(value, &s)
	}
	return s, err
}

// Change swaps the record, unless change fails, and returns the new one.
func (c *Catalog) Change(ctx context.Context, change func(*State) error) (s State, err error) {
	err = Swap(ctx, c.kv, stateKey, func(old []byte) ([]byte, error) {
		if s = (State{}); old != nil {
			if err := json.Unmarshal(old, &s); err != nil {
				return nil, err
			}
		}
		if err := change(&s); err != nil {
			return nil, err
		}
		s.Epoch = max(s.Epoch+1, time.Now().UnixMicro())
		return json.Marshal(s)
	})
	return s, err
}

type namedManifest struct {
	name string
	*graph.Manifest
}

// Manifest reads a manifest, which the caller must not change. The empty name
// gives that of a graph with no blocks.
func (c *Catalog) Manifest(ctx context.Context, name string) (*graph.Manifest, error) {
	if name == "" {
		return new(graph.Manifest), nil
	}
	if last := c.manifest.Load(); last != nil && last.name == name {
		return last.Manifest, nil
	}
	m := new(graph.Manifest)
	err := c.getJSON(ctx, "manifest/"+name, m)
	if m.Format > graph.Format {
		return nil, Newer("the graph has", m.Format, graph.Format)
	}
	if err != nil {
		return nil, err
	}
	c.manifest.Store(&namedManifest{name, m})
	return m, nil
}

// Current reads the record and the published manifest.
func (c *Catalog) Current(ctx context.Context) (State, *graph.Manifest, error) {
	state, err := c.State(ctx)
	if err != nil {
		return state, nil, err
	}
	m, err := c.Manifest(ctx, state.Graph)
	return state, m, err
}

// ErrSuperseded refuses a step of a build that is no longer the pending one.
var ErrSuperseded = errors.New("another build has taken this one's place")

// Publish makes a finished build's manifest the graph, in one swap. The
// manifest takes the build's id as its name. It is safe to repeat.
func (c *Catalog) Publish(ctx context.Context, b *build.Build, m *graph.Manifest) error {
	return c.finish(ctx, b, m, func(s *State) {
		if s.Graph = b.ID; s.Beside != nil && s.Beside.Job == s.Writer {
			s.Beside = nil
		}
	})
}

// Hold is Publish for a rescan that must catch up first: only its next build sees the manifest.
func (c *Catalog) Hold(ctx context.Context, b *build.Build, m *graph.Manifest) error {
	return c.finish(ctx, b, m, func(s *State) { s.Beside = &Beside{Job: s.Writer, Since: time.Now().Unix(), Graph: b.ID} })
}

func (c *Catalog) finish(ctx context.Context, b *build.Build, m *graph.Manifest, place func(*State)) error {
	if err := c.putJSON(ctx, "manifest/"+b.ID, m); err != nil {
		return err
	}
	_, err := c.Change(ctx, func(s *State) error {
		if s.Pending != b.ID || s.Base() != b.Over && !b.Beside {
			return ErrSuperseded
		}
		s.Pending, s.Incarnations = "", nil
		place(s)
		return nil
	})
	if err == nil {
		c.manifest.Store(&namedManifest{b.ID, m})
	}
	return err
}
