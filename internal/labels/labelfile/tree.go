package labelfile

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/assay-btc/assay/internal/sheet"
)

// pairs gives a mapping's keys and values, and nothing for another node.
func pairs(n *yaml.Node) func(func(string, *yaml.Node) bool) {
	return func(yield func(string, *yaml.Node) bool) {
		for i := 0; n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
			if !yield(n.Content[i].Value, resolved(n.Content[i+1])) {
				return
			}
		}
	}
}

func resolved(n *yaml.Node) *yaml.Node { return cmp.Or(n.Alias, n) }

// child is an empty node if the mapping lacks the key.
func child(n *yaml.Node, key string) *yaml.Node {
	for k, value := range pairs(n) {
		if strings.EqualFold(k, key) {
			return value
		}
	}
	return new(yaml.Node)
}

// text is a value as it was written, even if YAML would read a number.
func text(n *yaml.Node) string {
	if n.Kind == yaml.SequenceNode {
		words := make([]string, len(n.Content))
		for i, item := range n.Content {
			words[i] = resolved(item).Value
		}
		return strings.Join(words, ";")
	}
	if n.Tag == "!!null" {
		return ""
	}
	return sheet.Trim(n.Value)
}

type fieldName struct{ field, rank int }

var fieldNamed = func() map[string]fieldName {
	named := map[string]fieldName{}
	for field, names := range headers {
		for rank, name := range names {
			named[sheet.Fold(name)] = fieldName{field, rank + 1}
		}
	}
	return named
}()

// with gives the row with a mapping's fields in place of its own. In a TagPack
// a description is no label.
func (r row) with(n *yaml.Node, pack bool) row {
	var ranks [fields]int
	for key, value := range pairs(n) {
		name, known := fieldNamed[sheet.Fold(key)]
		if !known || pack && name.field == label && name.rank > 1 || ranks[name.field] != 0 && ranks[name.field] < name.rank {
			continue
		}
		if text := text(value); text != "" {
			r[name.field], ranks[name.field] = text, name.rank
		}
	}
	return r
}

// inherit also follows YAML's merge key, one level deep.
func (r row) inherit(n *yaml.Node, pack bool) row {
	for key, value := range pairs(n) {
		if key == "<<" {
			for _, merged := range slices.Backward(value.Content) {
				r = r.with(resolved(merged), pack)
			}
			r = r.with(value, pack)
		}
	}
	return r.with(n, pack)
}

// readTree reads one YAML or JSON document.
func (f *File) readTree(n *yaml.Node) error {
	tags := child(n, "tags")
	switch {
	case n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			f.readItem(resolved(item))
		}
	case child(n, "coinbase_tags").Kind == yaml.MappingNode || child(n, "payout_addresses").Kind == yaml.MappingNode:
		f.readPoolMaps(n)
	case tags.Kind == yaml.SequenceNode && !isPool(n) && (row{}).with(n, true)[address] == "":
		return f.readPack(n, tags)
	case tags.Kind == yaml.MappingNode:
		return errors.New("its tags must be a list, each starting with a dash")
	case n.Kind == yaml.MappingNode && (isPool(n) || f.Entries != nil || (row{}).with(n, false).hasSubject() || child(n, "addresses").Kind != 0):
		f.readItem(n)
	}
	return nil
}

func (r row) hasSubject() bool { return r[address] != "" || r[txid] != "" || r[coinbaseTag] != "" }

// readItem reads an address, a record, or a record with a list of addresses.
func (f *File) readItem(n *yaml.Node) {
	r := row{address: text(n)}.inherit(n, false)
	if isPool(n) {
		f.readPool(n, r)
	} else if list := child(n, "addresses"); list.Kind == yaml.SequenceNode {
		f.addEach(list, r)
	} else {
		f.add(n.Line, &r)
	}
}

func (f *File) addEach(addresses *yaml.Node, shared row) {
	for _, item := range addresses.Content {
		shared[address] = text(resolved(item))
		r := shared.with(resolved(item), false)
		f.add(item.Line, &r)
	}
}
