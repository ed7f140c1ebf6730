package rows

import (
	"context"
	"errors"
	"sync"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
)

// Stamp names the graph up to a block, however it is stored.
type Stamp struct {
	Height int64
	Digest string
}

// ErrNoGraph is a store that has no blocks.
var ErrNoGraph = errors.New("there is no graph yet; run `assay scan SOURCE`, or try `assay demo`")

// ErrMoved says that the graph no longer has a stamp's blocks.
var ErrMoved = errors.New("a reorg or a rescan has changed the graph meanwhile")

// Pin keeps one graph in view through work that outlasts a revision: a follower
// may add blocks meanwhile, and free the tables that were being read.
type Pin struct {
	Stamp
	catalog *catalog.Catalog
	set     shards.Set

	mu       sync.Mutex
	revision string
	view     *graph.View
}

// PinGraph pins a stamp's graph, or with the zero stamp the one that is published.
func PinGraph(ctx context.Context, c *catalog.Catalog, set shards.Set, s Stamp) (*Pin, error) {
	p := &Pin{Stamp: s, catalog: c, set: set}
	_, err := p.renew(ctx, nil)
	return p, err
}

// Pinned is a source that is of one graph.
type Pinned interface{ Graph() Stamp }

// Graph implements Pinned.
func (p *Pin) Graph() Stamp { return p.Stamp }

// View is for the manifest's facts. Reads go through Read.
func (p *Pin) View() *graph.View {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.view
}

// Read calls use, and again if the tables were freed under it.
func (p *Pin) Read(ctx context.Context, use func(*graph.View) error) error {
	for v := p.View(); ; {
		err := use(v)
		if !errors.Is(err, table.ErrDamaged) {
			return err
		}
		newer, problem := p.renew(ctx, v)
		if problem != nil {
			return problem
		}
		if newer == v {
			return shards.Advise(err)
		}
		v = newer
	}
}

// renew replaces a view that has failed, unless another caller has, or there is no newer one.
func (p *Pin) renew(ctx context.Context, failed *graph.View) (*graph.View, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.view != failed {
		return p.view, nil
	}
	state, m, err := p.catalog.Current(ctx)
	switch {
	case err != nil:
		return nil, err
	case m.Empty():
		return nil, ErrNoGraph
	case state.Graph == p.revision:
		return p.view, nil
	case p.Digest == "":
		p.Stamp = Stamp{m.Height(), m.Counts().Digest.String()}
	}
	v := &graph.View{Manifest: m, Set: p.set}
	if m.Height() > p.Height {
		if v.Manifest, err = v.RolledBack(ctx, p.Height); err != nil {
			return nil, err
		}
	}
	if v.Counts().Digest.String() != p.Digest {
		return nil, ErrMoved
	}
	p.revision, p.view = state.Graph, v
	return v, nil
}

// Until pins the graph as it was at a lower height.
func (p *Pin) Until(ctx context.Context, height int64) (*Pin, error) {
	var m *graph.Manifest
	err := p.Read(ctx, func(v *graph.View) (err error) {
		m, err = v.RolledBack(ctx, height)
		return err
	})
	if err != nil {
		return nil, err
	}
	return PinGraph(ctx, p.catalog, p.set, Stamp{m.Height(), m.Counts().Digest.String()})
}
