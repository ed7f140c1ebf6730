package trace

import (
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/taint"
)

// crossing is a transaction laid out for the policies.
type crossing struct {
	taint.Crossing
	tx       *schema.Transaction
	backward bool
	// unknown is the first input of unknown value, or -1. It stands for all of
	// them, with the least that they can hold, which takes the fee for as low as it can be.
	unknown int
}

func (c *crossing) load(tx *schema.Transaction, backward bool) {
	c.tx, c.backward, c.unknown = tx, backward, -1
	c.In.Reset()
	c.Out.Reset()
	var fee int64
	for i := range tx.In {
		if c.In.Add(tx.In[i].Value); c.unknown < 0 && !tx.In[i].Known() {
			c.unknown = i
		}
		fee += tx.In[i].Value
	}
	for i := range tx.Out {
		c.Out.Add(tx.Out[i].Value)
		fee -= tx.Out[i].Value
	}
	if fee < 0 && c.unknown >= 0 {
		c.In.Values[c.unknown], fee = -fee, 0
	}
	c.Out.Add(fee)
}

// arrival is the stain of the coin that meets the transaction at a position.
func (c *crossing) arrival(at schema.Pos) *taint.Stain {
	if c.backward {
		return &c.Out.Stains[at-c.tx.FirstOutput]
	}
	return &c.In.Stains[at-c.tx.FirstInput]
}

// cross applies the policy, hands on each coin that it stains, and returns the taint in the fee.
func (c *crossing) cross(p taint.Policy, onward func(Coin, taint.Stain)) int64 {
	if c.Cross(p, c.backward); c.backward {
		for i, stain := range c.In.Stains {
			if stain.Amount > 0 {
				onward(InputCoin(&c.tx.In[i]), stain)
			}
		}
		return 0
	}
	for i := range c.tx.Out {
		if stain := c.Out.Stains[i]; stain.Amount > 0 {
			onward(OutputCoin(&c.tx.Out[i]), stain)
		}
	}
	return c.Out.Stains[len(c.tx.Out)].Amount
}
