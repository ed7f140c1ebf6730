package shape

import (
	"github.com/btcsuite/btcd/chaincfg/v2"

	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/internal/txfile"
	"github.com/assay-btc/assay/services/detector/coinjoin"
)

// Inspector judges transactions that stand alone, outside any graph. It is not
// safe for concurrent use.
type Inspector struct {
	classifier   Classifier
	coordinators map[string]uint64
	owners       map[string]uint64 // of one transaction, by key
	key          []byte
	tx           Tx
}

// NewInspector takes settings that pass Validate.
func NewInspector(s Settings, joins coinjoin.Settings, params *chaincfg.Params) *Inspector {
	n := &Inspector{coordinators: map[string]uint64{}}
	var ids []uint64
	for _, address := range coinjoin.CoordinatorAddresses {
		if key, err := script.ParseAddress(address, params); err == nil { // other networks have none
			ids = append(ids, uint64(len(ids)+1))
			n.coordinators[string(key)] = uint64(len(ids))
		}
	}
	n.classifier = Classifier{s, coinjoin.New(joins, params.Name == chaincfg.MainNetParams.Name, ids)}
	return n
}

// Inspect runs the CoinJoin rules and then the shapes.
func (n *Inspector) Inspect(from *txfile.Tx) Verdict {
	tx, joins := &n.tx, n.classifier.CoinJoins
	tx.Inputs, tx.Outputs, tx.Sighashes, tx.Time = tx.Inputs[:0], tx.Outputs[:0], tx.Sighashes[:0], from.Time
	if n.owners = nil; joins.Possible(len(from.Inputs), len(from.Outputs)) { // no other rule asks for owners
		n.owners = make(map[string]uint64, len(from.Inputs)+len(from.Outputs))
	}
	for _, in := range from.Inputs {
		var coin coinjoin.Coin
		if in.Known {
			coin = n.coin(in.Coin)
		}
		tx.Inputs, tx.Sighashes = append(tx.Inputs, coin), append(tx.Sighashes, in.Sighash)
	}
	for _, out := range from.Outputs {
		tx.Outputs = append(tx.Outputs, n.coin(out))
	}
	tx.CoinJoin = joins.Detect(&tx.Tx)
	return n.classifier.Classify(tx)
}

func (n *Inspector) coin(from txfile.Coin) coinjoin.Coin {
	coin := coinjoin.Coin{Value: from.Value}
	if n.key, coin.Type = script.AppendKey(n.key[:0], from.Script); n.owners == nil || len(n.key) == 0 {
		return coin
	}
	if coin.Owner = max(n.coordinators[string(n.key)], n.owners[string(n.key)]); coin.Owner == 0 {
		coin.Owner = uint64(len(n.coordinators) + len(n.owners) + 1)
		n.owners[string(n.key)] = coin.Owner
	}
	return coin
}
