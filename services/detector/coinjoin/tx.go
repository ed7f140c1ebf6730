package coinjoin

import "github.com/assay-btc/assay/internal/script"

// Coin is an output, or the output that an input spends.
type Coin struct {
	Value int64
	Owner uint64      // an opaque address id; 0 if there is none or it is unknown
	Type  script.Type // Unknown means that Value and Owner are unknown too
}

// Tx is what the rules see of a transaction.
type Tx struct {
	Inputs, Outputs []Coin
	Time            int64 // of its block, in Unix seconds; 0 if unknown
}

func countType(coins []Coin, t script.Type) (n int) {
	for i := range coins {
		if coins[i].Type == t {
			n++
		}
	}
	return n
}
