package project

import (
	"cmp"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// touch is one input or output of an address.
type touch struct {
	address schema.Pos
	amounts schema.Amounts
	implied bool // it spends the address's first output
}

// addFlows emits one flow for each address of the transaction, but for those
// that schema.History leaves out.
func (p *Projector) addFlows(tx *schema.Transaction) {
	touched, explicit := p.touched[:0], false
	for i := range tx.Out {
		if out := &tx.Out[i]; out.Address != 0 && !tx.Holds(out.Address) {
			touched, explicit = append(touched, touch{address: out.Address, amounts: schema.Amounts{Received: out.Value}}), true
		}
	}
	for i := range tx.In {
		if in := &tx.In[i]; in.Address != 0 && !tx.Holds(in.Address) {
			touched, explicit = append(touched, touch{in.Address, in.Amounts(), in.Prev == in.Address}), explicit || in.Prev != in.Address
		}
	}
	if p.touched = touched; !explicit {
		return
	}
	// A few are quicker to compare in pairs than to sort.
	sorted := len(touched) > 12
	if sorted {
		slices.SortFunc(touched, func(a, b touch) int { return cmp.Compare(a.address, b.address) })
	}
	for i := range touched {
		t := &touched[i]
		for j := i + 1; j < len(touched) && t.address != 0; j++ {
			if same := &touched[j]; same.address == t.address {
				t.amounts.Add(same.amounts)
				t.implied, same.address = t.implied || same.implied, 0
			} else if sorted {
				break
			}
		}
		if t.address != 0 && !t.implied {
			p.flows.Emit(uint64(t.address), graph.Flow{Address: t.address, Tx: tx.Pos, Amounts: t.amounts})
		}
	}
}
