package mixer

import (
	"context"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

const (
	flushRows         = 1 << 18
	filterBits        = 20
	filterMultiplier  = 0x9e3779b97f4a7c15
	filterCounterFull = 255
)

// Hands is how many ranges the stage holds at once. Reading one takes about twice as long as walking it.
const Hands = 3

var digestStep, digestVerdict = schema.Steps.Digester(), schema.Verdicts.Digester()

// walk advances all chains together, in order of position. What it decides at
// a transaction depends only on earlier ones, so its rows never change, and
// are the same however the blocks arrived.
type walk struct {
	*build.Attempt
	settings *Settings

	// waiting holds the chains by the output at which each stands. filter
	// counts those outputs by hash, which spares most inputs the map.
	waiting map[schema.Pos][]*walker
	filter  []uint8

	steps    build.Outlet[schema.Step]
	fronts   build.Outlet[schema.Front]
	verdicts build.Outlet[schema.Verdict]
	ledger   schema.Ledger
}

// Run is the stage that walks the chains through a layer.
func Run(ctx context.Context, a *build.Attempt, s Settings) error {
	w := &walk{Attempt: a, settings: &s, waiting: map[schema.Pos][]*walker{}, filter: make([]uint8, 1<<filterBits)}
	build.Steps.Open(&w.steps, a.Build)
	build.Fronts.Open(&w.fronts, a.Build)
	build.Verdicts.Open(&w.verdicts, a.Build)
	return build.Turns[graph.Contents]{
		Hands: Hands,
		Before: func(r int, rows *graph.Contents) error {
			rows.Reset()
			return rows.Load(ctx, a.View, a.Segment(r), schema.Blocks.Name, schema.Txs.Name, schema.Inputs.Name, schema.Outputs.Name)
		},
		InOrder: func(r int, rows *graph.Contents) error { return w.through(ctx, r, rows) },
	}.Run(ctx, len(a.Ranges))
}

func (w *walk) through(ctx context.Context, r int, rows *graph.Contents) error {
	w.Progress(int64(r), int64(len(w.Ranges)), "ranges")
	if err := w.resume(ctx, rows.Inputs.Rows); err != nil {
		return err
	}
	var arrived []*walker
	for tx := range rows.All() {
		if arrived = w.arrivals(arrived[:0], tx.In); len(arrived) > 0 || w.settings.peels(&tx.Transaction) {
			for rule := range Rules {
				w.visit(rule, tx, arrived)
			}
		}
	}
	if w.steps.Len() < flushRows && r < len(w.Ranges)-1 {
		return nil
	}
	tallies := w.Tally(w.ledger)
	w.ledger = w.ledger[:0]
	return w.Send(ctx, w.Runs(), tallies, &w.steps, &w.fronts, &w.verdicts)
}

// resume brings back the chains of the graph beneath whose front these inputs spend.
func (w *walk) resume(ctx context.Context, inputs []schema.Input) error {
	if w.Base.Empty() {
		return nil
	}
	var older []schema.Pos
	for i := range inputs {
		if prev := inputs[i].Prev; prev != 0 && prev.Height() < w.From() {
			older = append(older, prev)
		}
	}
	var chains []schema.Chain
	var walkers []*walker
	within := func(i int) graph.Range { return graph.Heights(older[i].Height(), older[i].Height()) }
	err := graph.Find(ctx, w.View, schema.Fronts, older, graph.Lookup{Within: within}, func(_ int, f *schema.Front) {
		chains, walkers = append(chains, f.Chain), append(walkers, &walker{chain: f.Chain})
		w.wait(f.Output, walkers[len(walkers)-1])
	})
	if err != nil {
		return err
	}
	return graph.Find(ctx, w.View, schema.Steps, chains, graph.Lookup{}, func(i int, s *schema.Step) { walkers[i].add(w.settings, s) })
}

func (w *walk) counter(output schema.Pos) *uint8 {
	return &w.filter[uint64(output)*filterMultiplier>>(64-filterBits)]
}

func (w *walk) wait(output schema.Pos, c *walker) {
	if count := w.counter(output); w.waiting[output] == nil && *count < filterCounterFull {
		*count++
	}
	w.waiting[output] = append(w.waiting[output], c)
}

func (w *walk) arrivals(arrived []*walker, inputs []schema.Input) []*walker {
	for i := range inputs {
		prev := inputs[i].Prev
		if count := w.counter(prev); *count != 0 {
			if chains := w.waiting[prev]; chains != nil {
				arrived = append(arrived, chains...)
				if delete(w.waiting, prev); *count < filterCounterFull {
					*count--
				}
			}
		}
	}
	return arrived
}

// visit is phase two for one transaction. The oldest chain to reach a candidate
// claims it, and the others end; a candidate that none reaches starts a chain.
// Anything else but a sweeper is an anomaly for each chain that can afford one.
func (w *walk) visit(rule Rule, tx *graph.Cursor, arrived []*walker) {
	candidate := w.settings.Candidate(rule, &tx.Transaction)
	var oldest *walker
	for _, c := range arrived {
		switch {
		case RuleOf(c.chain) != rule:
		case candidate:
			if oldest == nil || c.chain < oldest.chain {
				oldest = c
			}
		case !w.settings.Sweeper(&tx.Tx) && c.anomalies+1 < w.settings.MaxAnomalies:
			w.advance(c, tx, schema.Step{})
		}
	}
	if candidate {
		if oldest == nil {
			oldest = &walker{chain: ChainOf(tx.Pos, rule)}
		}
		w.advance(oldest, tx, schema.Step{Payout: 1, Types: tx.In[0].Kind<<8 | tx.Largest().Kind<<4 | Payout(&tx.Transaction).Kind})
	}
}

func (w *walk) advance(c *walker, tx *graph.Cursor, step schema.Step) {
	step.Chain, step.Tx, step.Time = c.chain, tx.Pos, tx.Block.Time
	wasMixer, flagged := c.mixer, c.flagged()
	c.add(w.settings, &step)
	counts := w.ledger.At(tx.Pos)
	counts.Payouts[RuleOf(c.chain)] += c.flagged() - flagged
	digestStep(&counts.Digest, &step)
	w.steps.Emit(uint64(c.chain), step)
	if c.mixer != wasMixer {
		verdict := schema.Verdict{Chain: c.chain, Tx: tx.Pos, Mixer: uint64(min(c.flagged(), 1))}
		digestVerdict(&counts.Digest, &verdict)
		w.verdicts.Emit(uint64(c.chain), verdict)
	}
	front := tx.Largest().Pos
	w.fronts.Emit(uint64(front), schema.Front{Output: front, Tx: tx.Pos, Chain: c.chain})
	w.wait(front, c)
}
