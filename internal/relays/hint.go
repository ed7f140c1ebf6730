package relays

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/btcsuite/btcd/chainhash/v2"
)

// The rule's name and version, for evidence.
const (
	RuleName    = "first-relay"
	RuleVersion = 1
)

// Rule is the settings by which records make a hint.
type Rule struct {
	// Spends is how many of an entity's newest spends are looked up.
	Spends int `json:"spends"`
	// A record counts if its listener had MinPeers connected.
	MinPeers int `json:"min_peers"`
	// Records of one peer within BurstMs of each other are one announcement.
	BurstMs          int64 `json:"burst_ms"`
	MinAnnouncements int   `json:"min_announcements"`
	// MaxShare is of all the listener's transactions, and MaxChance of luck doing as well.
	MaxShare  float64 `json:"max_share"`
	MaxChance float64 `json:"max_chance"`
	// An hour with BusyHour records has shares of its own.
	BusyHour int64 `json:"busy_hour"`
}

// Default is the rule that entities are held against.
var Default = Rule{Spends: 200, MinPeers: 2, BurstMs: 2000, MinAnnouncements: 3, MaxShare: 0.5, MaxChance: 0.01, BusyHour: 100}

// Tally counts how often each peer was first.
type Tally struct {
	Records int64
	First   map[string]int64
}

// Add counts another tally in.
func (t *Tally) Add(other Tally) {
	if t.First == nil {
		t.First = map[string]int64{}
	}
	t.Records += other.Records
	for peer, n := range other.First {
		t.First[peer] += n
	}
}

func (t *Tally) share(peer string) float64 { return float64(t.First[peer]) / float64(t.Records) }

// Sighting is a listener's earliest record of a transaction, with the tallies
// of all its records and of those in that hour.
type Sighting struct {
	Record
	Ever, Hour *Tally
}

// peers takes those that were first in the hour, if the log does not say.
func (s *Sighting) peers() int { return cmp.Or(s.Peers, len(s.Hour.First)) }

// Hint is a peer that was first for more of some transactions than luck explains.
type Hint struct {
	Peer                string
	Agree               []chainhash.Hash
	Seen, Announcements int
	Listeners           []string
	Expected, Chance    float64
}

// Judge takes the sightings of each transaction. It gives nil if no peer meets
// the rule, or if several do. It never compares two listeners' clocks.
func (r Rule) Judge(txs [][]Sighting) (hint *Hint) {
	peers := map[string]bool{}
	for _, sightings := range txs {
		for _, s := range sightings {
			peers[s.Peer] = true
		}
	}
	for peer := range peers {
		if h := r.weigh(peer, txs); h != nil {
			if hint != nil {
				return nil
			}
			hint = h
		}
	}
	return hint
}

func (r Rule) weigh(peer string, txs [][]Sighting) *Hint {
	h, listeners, rivals := &Hint{Peer: peer}, map[string]bool{}, 0
	var agreed []Sighting
	for _, all := range txs {
		// A listener that has never heard from the peer could not have named it.
		heard := slices.DeleteFunc(slices.Clone(all), func(s Sighting) bool { return s.peers() < r.MinPeers || s.Ever.First[peer] == 0 })
		if len(heard) == 0 {
			continue
		}
		agrees, expected := true, 0.0
		for _, s := range heard {
			agrees, expected = agrees && s.Peer == peer, max(expected, r.expected(peer, s))
			listeners[s.Listener], rivals = true, max(rivals, s.peers())
		}
		h.Seen++
		if h.Expected += expected; !agrees {
			continue
		}
		if !slices.ContainsFunc(heard, func(s Sighting) bool { return r.inBurst(s, agreed) }) {
			h.Announcements++
		}
		h.Agree, agreed = append(h.Agree, heard[0].Tx), append(agreed, heard...)
	}
	trials := h.Announcements + h.Seen - len(h.Agree)
	if h.Announcements < r.MinAnnouncements || 2*h.Announcements <= trials {
		return nil
	}
	h.Expected /= float64(h.Seen)
	h.Chance = float64(rivals) * atLeast(h.Announcements, trials, h.Expected)
	if h.Expected > r.MaxShare || h.Chance > r.MaxChance {
		return nil
	}
	h.Listeners = slices.Sorted(maps.Keys(listeners))
	return h
}

// expected is the highest estimate of the chance that the peer is first for any transaction.
func (r Rule) expected(peer string, s Sighting) float64 {
	p := max(1/float64(s.peers()), s.Ever.share(peer))
	if s.Hour.Records >= r.BusyHour {
		p = max(p, s.Hour.share(peer))
	}
	return p
}

func (r Rule) inBurst(s Sighting, others []Sighting) bool {
	return slices.ContainsFunc(others, func(o Sighting) bool {
		return o.Listener == s.Listener && max(o.Seen-s.Seen, s.Seen-o.Seen) <= r.BurstMs
	})
}

// atLeast is the chance of k or more successes in n trials.
func atLeast(k, n int, p float64) (sum float64) {
	ways := 1.0
	for i := n; i >= k; i-- {
		sum += ways * math.Pow(p, float64(i)) * math.Pow(1-p, float64(n-i))
		ways *= float64(i) / float64(n-i+1)
	}
	return sum
}
