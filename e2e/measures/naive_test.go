package measures

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/measure"
)

// chain is what the commands print of every transaction.
type chain struct {
	txs    []harness.Tx
	byID   map[string]*harness.Tx
	entity map[string]string // by address
}

func readChain(a *harness.Assay, from, to int64) *chain {
	var heights, ids []string
	for h := from; h <= to; h++ {
		heights = append(heights, strconv.FormatInt(h, 10))
	}
	for _, b := range harness.Each[harness.Block](a, "block", heights) {
		ids = append(ids, b.Txids...)
	}
	c := &chain{txs: harness.Each[harness.Tx](a, "tx", ids), byID: map[string]*harness.Tx{}, entity: map[string]string{}}
	for i, tx := range c.txs {
		c.byID[tx.Txid] = &c.txs[i]
		for j, out := range tx.Outputs {
			if out.Address != "" {
				c.entity[out.Address] = ""
			} else if script, err := hex.DecodeString(out.Script); len(script) == 0 || script[0] != 0x6a { // OP_RETURN has no owner
				require.NoError(a.TB, err)
				tx.Outputs[j].Address = fmt.Sprintf("script:%x", sha256.Sum256(script))
			}
		}
	}
	for _, address := range harness.Each[harness.Address](a, "address", slices.Collect(maps.Keys(c.entity))) {
		c.entity[address.Address] = address.Entity
	}
	// No command takes a bare multisig script, which joins the addresses that it is spent with.
	for _, tx := range c.txs {
		named := slices.IndexFunc(tx.Inputs, func(in harness.Input) bool { return in.Address != "" })
		for _, in := range tx.Inputs {
			if in.Type == "multisig" && named >= 0 && tx.CoinJoin == "" {
				c.entity[c.byID[in.Txid].Outputs[in.Vout].Address] = c.entity[tx.Inputs[named].Address]
			}
		}
	}
	return c
}

type pair struct{ From, To int32 }

// naive numbers nodes as it meets them.
type naive struct {
	node      map[string]int32
	edges     map[pair]bool
	junctions int
}

func (n *naive) number(name string) int32 {
	if _, ok := n.node[name]; !ok {
		n.node[name] = int32(len(n.node))
	}
	return n.node[name]
}

func (n *naive) join(payers, payees map[int32]bool) {
	for from := range payers {
		for to := range payees {
			if from != to {
				n.edges[pair{from, to}] = true
			}
		}
	}
}

func (c *chain) naive(of string, from, to int64) (*naive, *measure.Graph) {
	n := &naive{node: map[string]int32{}, edges: map[pair]bool{}}
	owner := func(set map[int32]bool, address string) {
		if entity := c.entity[address]; of == "entities" && entity != "" {
			address = entity
		}
		if address != "" {
			set[n.number(address)] = true
		}
	}
	for _, tx := range c.txs {
		if tx.Height < from || tx.Height > to {
			continue
		}
		payers, payees := map[int32]bool{}, map[int32]bool{}
		for _, in := range tx.Inputs {
			if parent := c.byID[in.Txid]; parent != nil && of != "transactions" {
				owner(payers, parent.Outputs[in.Vout].Address)
			} else if parent != nil && parent.Height >= from {
				payers[n.number(in.Txid)] = true
			}
		}
		if of == "transactions" {
			payees[n.number(tx.Txid)] = true
		} else {
			for _, out := range tx.Outputs {
				owner(payees, out.Address)
			}
		}
		if len(payers) > 4 && len(payees) > 4 {
			junction := map[int32]bool{n.number("junction " + tx.Txid): true}
			n.join(payers, junction)
			payers, n.junctions = junction, n.junctions+1
		}
		n.join(payers, payees)
	}
	return n, measure.FromEdges(len(n.node), slices.Collect(maps.Keys(n.edges)))
}
