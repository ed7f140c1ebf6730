package watch

import (
	"context"

	"github.com/assay-btc/assay/internal/script"
)

// watched is an address of a watch, with its key.
type watched struct {
	address string
	key     []byte
}

// lists holds the watches' addresses by network and object. Decoding them is
// the dearest part of an index, which every reorg makes anew.
type lists map[[2]string][]watched

// readLists gives each watch's addresses on the graph's network, and reuses those of old.
func (p *pass) readLists(ctx context.Context, old lists) (lists, error) {
	all := lists{}
	for i := range p.watches {
		name := p.listName(i)
		if all[name] == nil {
			all[name] = old[name]
		}
		if all[name] != nil {
			continue
		}
		addresses, err := p.store.Addresses(ctx, &p.watches[i])
		if err != nil {
			return nil, err
		}
		list := make([]watched, 0, len(addresses))
		for _, address := range addresses {
			if key, err := script.ParseAddress(address, p.params); err == nil {
				list = append(list, watched{address, key})
			}
		}
		all[name] = list
	}
	return all, nil
}

func (p *pass) listName(watch int) [2]string { return [2]string{p.Network, p.watches[watch].Addresses} }
