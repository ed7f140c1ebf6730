package labels

import (
	"bytes"
	"iter"
	"slices"

	"github.com/btcsuite/btcd/chaincfg/v2"

	"github.com/assay-btc/assay/internal/schema"
)

// Set is one version of the labels as one network sees it. It never changes,
// and is safe for concurrent use.
type Set struct {
	lists  *Lists
	params *chaincfg.Params
}

// For leaves out the addresses of other networks. It copies nothing.
func (l *Lists) For(params *chaincfg.Params) *Set { return &Set{l, params} }

// NewSet holds tags that are not stored.
func NewSet(version string, params *chaincfg.Params, tags []Tag) *Set {
	bySource := map[string][]Tag{}
	for _, t := range tags {
		bySource[t.Source] = append(bySource[t.Source], t)
	}
	table, _ := OpenTable(string(AppendTable(nil, tags))) // it is whole
	part := Part{table, map[string]Summary{}}
	for source, list := range bySource {
		part.Lists[source] = Summarize(list)
	}
	return (&Lists{version, []Part{part}}).For(params)
}

// With adds tags that are not stored, and keeps the version.
func (s *Set) With(tags []Tag) *Set {
	return (&Lists{s.lists.Version, slices.Concat(s.lists.Parts, NewSet("", s.params, tags).lists.Parts)}).For(s.params)
}

// Version changes with every change, and is "" if there never were labels.
func (s *Set) Version() string { return s.lists.Version }

// About gives a subject's labels, whichever network it is of.
func (s *Set) About(subject Subject) []Label { return s.lists.About(subject) }

// Of gives the labels of the address with a key, in the order of Sort.
func (s *Set) Of(key []byte) []Label { return s.lists.About(addressSubject(key, s.params)) }

// OfTx gives a transaction's labels, in the order of Sort.
func (s *Set) OfTx(id schema.Hash) []Label {
	subject, _ := ParseSubject(id.String()) // any hash is a txid
	return s.lists.About(subject)
}

func (s *Set) scopes() []byte {
	base58, witness := scopesOf(s.params)
	return slices.Compact([]byte{base58, witness})
}

// HasIllicit says whether any address of this network has an illicit label.
func (s *Set) HasIllicit() bool {
	scopes := string(s.scopes())
	for _, p := range s.lists.Parts {
		for _, list := range p.Lists {
			if bytes.ContainsAny(list.IllicitScopes, scopes) {
				return true
			}
		}
	}
	return false
}

// Addresses gives each label of this network's addresses, with the address's key.
func (s *Set) Addresses() iter.Seq2[[]byte, Label] {
	return func(yield func([]byte, Label) bool) {
		for _, scope := range s.scopes() {
			for t := range s.lists.inScope(scope) {
				if !yield([]byte(t.Subject[1:]), t.Label) {
					return
				}
			}
		}
	}
}

// Transactions gives each label of a transaction, with its id.
func (s *Set) Transactions() iter.Seq2[schema.Hash, Label] {
	return func(yield func(schema.Hash, Label) bool) {
		for t := range s.lists.inScope(scopeTx) {
			if !yield(t.Subject.txid(), t.Label) {
				return
			}
		}
	}
}

// Pool gives the label of the longest known tag in a coinbase script. Any miner
// can write any tag.
func (s *Set) Pool(coinbaseScript []byte) (Label, bool) {
	var best Subject
	for t := range s.lists.inScope(scopeCoinbase) {
		if len(t.Subject) > len(best) && bytes.Contains(coinbaseScript, []byte(t.Subject[1:])) {
			best = t.Subject
		}
	}
	if best == "" {
		return Label{}, false
	}
	return s.lists.About(best)[0], true
}
