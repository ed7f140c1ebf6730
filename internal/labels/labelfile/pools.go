package labelfile

import (
	"cmp"

	"go.yaml.in/yaml/v3"

	"github.com/assay-btc/assay/internal/labels"
)

// isPool recognises a record of mempool's and bitcoin-data's lists of mining pools.
func isPool(n *yaml.Node) bool {
	return child(n, "tags").Kind == yaml.SequenceNode && child(n, "addresses").Kind == yaml.SequenceNode &&
		child(n, "name").Kind != 0 && child(n, "link").Kind != 0
}

func (f *File) readPool(n *yaml.Node, r row) {
	r[category], r[address] = cmp.Or(r[category], string(labels.Pool)), ""
	f.addEach(child(n, "addresses"), r)
	for _, tag := range child(n, "tags").Content {
		r[coinbaseTag] = resolved(tag).Value // its spaces count
		f.add(tag.Line, &r)
	}
}

// readPoolMaps reads the older form, which maps each tag and address to its pool.
func (f *File) readPoolMaps(n *yaml.Node) {
	read := func(key string, field int) {
		for subject, pool := range pairs(child(n, key)) {
			r := row{category: string(labels.Pool)}.with(pool, false)
			r[field] = subject
			f.add(pool.Line, &r)
		}
	}
	read("payout_addresses", address)
	read("coinbase_tags", coinbaseTag)
}
