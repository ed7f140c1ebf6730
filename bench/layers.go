//go:build linux

package main

import (
	"context"
	"fmt"
	"hash/maphash"
	"strings"

	"github.com/assay-btc/assay/internal/simulate/truth"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/grapher/layers"
)

const scoredAddresses = 3000

// benchLayers holds each optional layer against the true owners, and then times it.
func benchLayers(l *lab) error {
	return l.eachServed(func(s *served) error {
		sample, err := s.randomAddresses(scoredAddresses)
		if err != nil {
			return err
		}
		owners, err := readOwners(s.truth)
		if err != nil {
			return err
		}
		all := strings.Join(layers.Names(), ",")
		fmt.Printf("\nlayers on %d transactions, scored on %d random addresses\n", s.txs, len(sample))
		fmt.Println("  layer             precision  recall  largest seen     merges  refused")
		for _, names := range append(append([]string{""}, layers.Names()...), all) {
			if err := owners.score(s, names, sample); err != nil {
				return err
			}
		}
		if err := s.stop(); err != nil {
			return err
		}
		for _, names := range []string{"", "one-time-change", all} {
			m, err := l.assay("--data", s.data, "entity", sample[0], "--layers", names)
			if err != nil {
				return err
			}
			fmt.Printf("  assay entity with %-17s %.2f s, %d MiB\n", title(names), m.wall.Seconds(), m.anonymous>>20)
		}
		return nil
	})
}

func title(names string) string {
	switch {
	case names == "":
		return "none"
	case strings.Contains(names, ","):
		return "all"
	}
	return names
}

type trueOwners struct {
	seed maphash.Seed
	of   map[uint64]uint32 // by the address's hash, to save memory
	size map[uint32]int
}

func readOwners(t *truth.Truth) (*trueOwners, error) {
	o := &trueOwners{maphash.MakeSeed(), make(map[uint64]uint32, t.Totals.Addresses), map[uint32]int{}}
	return o, t.EachHolding(func(h truth.Holding) error {
		if address := h.Address(); address != "" {
			o.of[maphash.String(o.seed, address)] = h.Owner
			o.size[h.Owner]++
		}
		return nil
	})
}

func (o *trueOwners) owner(address string) uint32 { return o.of[maphash.String(o.seed, address)] }

// score averages over addresses the share of an address's entity that is its
// owner's (precision), and the share of its owner's addresses that are in its entity (recall).
func (o *trueOwners) score(s *served, names string, sample []string) error {
	var precision, recall float64
	var largest, merges, refused int64
	counted := map[string]map[uint32]int{}
	for n, address := range sample {
		req := &assayv1.GetEntityRequest{Address: address, Layers: []string{names}, Totals: new(false), Limit: new(int32)}
		e, err := s.GetEntity(context.Background(), req)
		if err != nil {
			return err
		}
		for _, layer := range e.GetLayers().GetApplied() {
			if n == 0 {
				merges, refused = merges+layer.GetMerges(), refused+layer.GetRefusedBothLarge()+layer.GetRefusedDifferentLabels()
			}
		}
		if counted[e.GetId()] == nil {
			if counted[e.GetId()], err = o.count(s, req); err != nil {
				return err
			}
		}
		owner := o.owner(address)
		own := float64(counted[e.GetId()][owner])
		precision, recall, largest = precision+own/float64(e.GetSize()), recall+own/float64(o.size[owner]), max(largest, e.GetSize())
	}
	n := float64(len(sample))
	fmt.Printf("  %-17s %9.3f %7.3f %13d %10d %8d\n", title(names), precision/n, recall/n, largest, merges, refused)
	return nil
}

// count counts an entity's members by owner.
func (o *trueOwners) count(s *served, req *assayv1.GetEntityRequest) (map[uint32]int, error) {
	counts := map[uint32]int{}
	for req.Limit = new(int32(assayv1.MaxPage)); ; {
		page, err := s.GetEntity(context.Background(), req)
		for _, member := range page.GetMembers() {
			counts[o.owner(member)]++
		}
		if req.Page = page.GetNextPage(); req.Page == "" {
			return counts, err
		}
	}
}
