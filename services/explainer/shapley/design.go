package shapley

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// design is the coalitions to value: none, all, and then pairs of a coalition
// of at most half of the players and its complement.
type design struct {
	players    int
	coalitions []Coalition
	strata     []stratum
}

// stratum is the pairs whose smaller side has one size.
type stratum struct {
	size, pairs int
	members     []int32 // of each pair's smaller side in turn
	weight      float64 // of each pair
	covered     float64 // the share of all such pairs that are here
}

func (s *stratum) side(pair int) []int32 { return s.members[pair*s.size:][:s.size] }

// newDesign gives each size its share of the pairs, by the Shapley kernel. Small
// sizes are taken whole while their share covers them, and leave the rest to the others.
func newDesign(n, pairs int, seed uint64) *design {
	d := &design{players: n, coalitions: NewCoalitions(2+2*pairs, n)}
	for player := range n {
		d.coalitions[1].Add(player)
	}
	d.coalitions = d.coalitions[:2]
	mass := 0.0
	for size := 1; size <= n/2; size++ {
		mass += d.mass(size)
	}
	random := rand.NewPCG(seed, 0)
	owed, ways := rand.New(random).Float64(), 1.0 // the random start rounds the shares without bias
	for size, left := 1, pairs; size <= n/2; size++ {
		ways = ways * float64(n-size+1) / float64(size)
		s, all, share := stratum{size: size}, ways*d.half(size), float64(pairs)*d.mass(size)/mass
		if left == pairs && share*(1+1e-9) >= all {
			s.pairs, s.weight = int(all), d.mass(size)/all
			d.enumerate(&s)
			pairs, mass = pairs-s.pairs, mass-d.mass(size)
		} else {
			if owed += share; size == n/2 {
				owed = float64(left)
			}
			s.pairs, s.weight = int(min(owed, float64(left), all)), mass/float64(pairs)
			owed -= float64(s.pairs)
			d.draw(&s, random)
		}
		if s.covered, left = float64(s.pairs)/all, left-s.pairs; s.pairs > 0 {
			d.strata = append(d.strata, s)
		}
	}
	return d
}

// half is 1, or a half for the size that holds both sides of its pairs.
func (d *design) half(size int) float64 {
	if 2*size == d.players {
		return 0.5
	}
	return 1
}

// mass is the weight of all the pairs of a size.
func (d *design) mass(size int) float64 {
	return d.half(size) * float64(d.players-1) / float64(size*(d.players-size))
}

// next is the room for a pair's smaller side, which keep then takes.
func (d *design) next() Coalition {
	c := d.coalitions[:len(d.coalitions)+1][len(d.coalitions)]
	clear(c)
	return c
}

func (d *design) keep(s *stratum, side Coalition) {
	d.coalitions = d.coalitions[:len(d.coalitions)+2]
	other, members := d.coalitions[len(d.coalitions)-1], s.members
	if members == nil {
		members = make([]int32, 0, s.pairs*s.size)
	}
	for i, word := range side {
		for other[i] = d.coalitions[1][i] &^ word; word != 0; word &= word - 1 {
			members = append(members, int32(i<<6+bits.TrailingZeros64(word)))
		}
	}
	s.members = members
}

// enumerate lists in lexical order, so the first half of the middle size has one side of each pair.
func (d *design) enumerate(s *stratum) {
	all, players := combin.NewCombinationGenerator(d.players, s.size), make([]int, s.size)
	for range s.pairs {
		all.Next()
		side := d.next()
		for _, player := range all.Combination(players) {
			side.Add(player)
		}
		d.keep(s, side)
	}
}

// draw takes no pair twice.
func (d *design) draw(s *stratum, random *rand.PCG) {
	seen := make([]int32, 2<<bits.Len(uint(s.pairs)))
	for kept := 0; kept < s.pairs; {
		side, first := d.next(), 0
		if 2*s.size == d.players { // the side with player 0 stands for the pair
			side.Add(0)
			first = 1
		}
		for last := d.players - s.size + first; last < d.players; last++ { // Floyd's sampling
			drawn, _ := bits.Mul64(random.Uint64(), uint64(last-first+1))
			player := first + int(drawn)
			if side.Has(player) {
				player = last
			}
			side.Add(player)
		}
		if place := d.find(seen, side); *place == 0 {
			*place = int32(len(d.coalitions))
			d.keep(s, side)
			kept++
		}
	}
}

// find gives a coalition's slot in a hash table of places among the design's, where 0 is free.
// The table has a power of two of slots, and is never full.
func (d *design) find(table []int32, c Coalition) *int32 {
	const golden = 0x9e3779b97f4a7c15
	var hash uint64
	for _, word := range c {
		hash = (hash ^ hash>>32 ^ word) * golden
	}
	mask := uint64(len(table) - 1)
	at := hash >> bits.LeadingZeros64(mask)
	for table[at] != 0 && !slices.Equal(d.coalitions[table[at]], c) {
		at = (at + 1) & mask
	}
	return &table[at]
}
