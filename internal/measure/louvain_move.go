package measure

import (
	"context"
	"math/rand/v2"
)

const (
	// Nodes are visited in runs, which keeps reads of their edges in sequence.
	// The seed shuffles the runs.
	nodesPerRun = 16
	maxBatch    = 8192
	// Sweeps end with one that gains less modularity than this, or with the last.
	minGain   = 2e-3
	maxSweeps = 32
)

// mover moves nodes to the neighbouring community that gains most modularity.
// Threads propose moves for a batch of nodes, and one thread then makes them in
// order, each checked against those before it. So every move is a gain, and the
// result does not depend on the threads.
type mover struct {
	random  *rand.Rand
	sum     float64 // of all strengths
	tallies [maxThreads]tally

	level
	community []int32
	total     []float64 // each community's strength
	calm      []bool    // no neighbour has moved since the node's last proposal
}

type move struct {
	to int32
	// links is the weight of the node's edges into to, less that into its own community.
	links float64
}

// settle improves the communities of a level in place.
func (m *mover) settle(ctx context.Context, l level, community []int32) error {
	n := l.Nodes()
	m.level, m.community, m.total, m.calm = l, community, l.totals(community, n), make([]bool, n)
	runs := m.random.Perm(pieces(n, nodesPerRun))
	size := min(n/32+1, maxBatch)
	batch, moves := make([]int32, 0, size+nodesPerRun), make([]move, size+nodesPerRun)
	for range maxSweeps {
		var gain float64
		for i, run := range runs {
			for v := run * nodesPerRun; v < min((run+1)*nodesPerRun, n); v++ {
				if !m.calm[v] {
					m.calm[v], batch = true, append(batch, int32(v))
				}
			}
			if len(batch) >= size || i == len(runs)-1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				gain, batch = gain+m.moveAll(batch, moves), batch[:0]
			}
		}
		if 2*gain/m.sum < minGain {
			break
		}
	}
	return nil
}

// moveAll returns the modularity gained, times half the sum of strengths.
func (m *mover) moveAll(batch []int32, moves []move) (gained float64) {
	spread(len(batch), 128, func(thread, from, to int) {
		m.propose(batch[from:to], moves[from:to], &m.tallies[thread])
	})
	for i, v := range batch {
		if !m.calm[v] {
			m.calm[v] = true
			m.propose(batch[i:i+1], moves[i:i+1], &m.tallies[0])
		}
		p := moves[i]
		from, strength := m.community[v], m.strength[v]
		if p.to == from {
			continue
		}
		gain := p.links - strength*(m.total[p.to]-m.total[from]+strength)/m.sum
		if gain <= 0 {
			m.calm[v] = false
			continue
		}
		gained += gain
		m.total[from] -= strength
		m.total[p.to] += strength
		m.community[v] = p.to
		for _, u := range m.Neighbours(v) {
			m.calm[u] = false
		}
	}
	return gained
}

func (m *mover) propose(nodes []int32, moves []move, t *tally) {
	t.lookUp(m.Graph, nodes, m.community)
	total, warmed := m.total, 0.0
	for _, c := range t.far {
		warmed += total[c]
	}
	for _, v := range nodes {
		warmed += total[m.community[v]] + m.strength[v]
	}
	t.warmed = warmed
	for i, v := range nodes {
		moves[i] = m.best(v, t)
	}
}

func (m *mover) best(v int32, t *tally) move {
	t.reset(len(m.Neighbours(v)))
	t.add(m.Graph, v)
	own, share := m.community[v], m.strength[v]/m.sum
	var inside float64
	for _, sum := range t.sums {
		if sum.community == own {
			inside = sum.weight
		}
	}
	best, most := move{to: own}, inside-share*(m.total[own]-m.strength[v])
	for _, sum := range t.sums {
		if worth := sum.weight - share*m.total[sum.community]; worth > most && sum.community != own {
			best, most = move{sum.community, sum.weight - inside}, worth
		}
	}
	return best
}
