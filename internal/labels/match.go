package labels

import (
	"context"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// Matching gives up to limit of this network's addresses and of the
// transactions, each once, with a label or an actor that contains a text in any
// letter case. Those that are the text come first.
func (s *Set) Matching(text string, limit int) []Tag {
	text = strings.ToLower(text)
	scopes := append(s.scopes(), scopeTx)
	var exact, within []Tag
	for _, p := range s.lists.Parts {
		lists, some := make([]*[]Tag, p.Table.labels.len()), false
		for n := range lists {
			l := p.Table.label(n)
			name, actor := strings.ToLower(l.Label), strings.ToLower(l.Actor)
			switch _, current := p.Lists[l.Source]; {
			case current && (name == text || actor == text):
				lists[n], some = &exact, true
			case current && (strings.Contains(name, text) || strings.Contains(actor, text)):
				lists[n], some = &within, true
			}
		}
		for i := 0; some && i < p.Table.rows.len(); i++ {
			if list := lists[p.Table.labelOf(i)]; list != nil && len(*list) < limit && slices.Contains(scopes, p.Table.subject(i)[0]) {
				*list = append(*list, p.Table.tag(i))
			}
		}
	}
	given := map[Subject]bool{}
	tags := slices.DeleteFunc(append(exact, within...), func(t Tag) bool {
		again := given[t.Subject]
		given[t.Subject] = true
		return again
	})
	return tags[:min(len(tags), limit)]
}

// Seen says which of the tags that Matching gave have their subject in a graph.
func Seen(ctx context.Context, v *graph.View, tags []Tag) ([]bool, error) {
	var keys [][]byte
	var ids []schema.Hash
	for _, t := range tags {
		if t.Subject[0] == scopeTx {
			ids = append(ids, t.Subject.txid())
		} else {
			keys = append(keys, []byte(t.Subject[1:]))
		}
	}
	addresses, err := v.FindAddresses(ctx, keys)
	if err != nil {
		return nil, err
	}
	txs, err := v.FindTxs(ctx, ids)
	if err != nil {
		return nil, err
	}
	seen := make([]bool, len(tags))
	for i, t := range tags {
		if t.Subject[0] == scopeTx {
			seen[i], txs = txs[0] != graph.None, txs[1:]
		} else {
			seen[i], addresses = addresses[0] != 0, addresses[1:]
		}
	}
	return seen, nil
}
