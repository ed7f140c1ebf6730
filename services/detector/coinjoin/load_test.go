package coinjoin

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"testing"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/internal/script"
)

// owners numbers keys in order of appearance.
type owners map[string]uint64

// realCoordinators are the ids that newOwners gives CoordinatorAddresses.
var realCoordinators = []uint64{1, 2}

func newOwners(tb testing.TB) owners {
	o := owners{}
	for i, address := range CoordinatorAddresses {
		key, err := script.ParseAddress(address, &chaincfg.MainNetParams)
		require.NoError(tb, err)
		o[string(key)] = realCoordinators[i]
	}
	return o
}

func (o owners) coin(value int64, pkScript []byte) Coin {
	key, t := script.AppendKey(nil, pkScript)
	if len(key) > 0 && o[string(key)] == 0 {
		o[string(key)] = uint64(len(o) + 1)
	}
	return Coin{Value: value, Owner: o[string(key)], Type: t}
}

// readEsplora reads one or more transactions in Esplora's JSON.
func readEsplora(tb testing.TB, rel string) (txs []Tx) {
	type output struct {
		Value        int64
		ScriptPubKey string
	}
	o := newOwners(tb)
	coin := func(out output) Coin {
		pkScript, err := hex.DecodeString(out.ScriptPubKey)
		require.NoError(tb, err)
		return o.coin(out.Value, pkScript)
	}
	for rows := json.NewDecoder(bytes.NewReader(realdata.Read(tb, realdata.Path(tb, rel)))); rows.More(); {
		var row struct {
			Vin    []struct{ Prevout output }
			Vout   []output
			Status struct {
				Time int64 `json:"block_time"`
			}
		}
		require.NoError(tb, rows.Decode(&row))
		tx := Tx{Time: row.Status.Time}
		for _, in := range row.Vin {
			tx.Inputs = append(tx.Inputs, coin(in.Prevout))
		}
		for _, out := range row.Vout {
			tx.Outputs = append(tx.Outputs, coin(out))
		}
		txs = append(txs, tx)
	}
	return txs
}

// readBlocks reads a folder of raw blocks. An input is known if the output that
// it spends is among them.
func readBlocks(tb testing.TB, rel string) (txs []Tx) {
	const timeAt = 68
	o, outputs := newOwners(tb), map[chainhash.Hash][]Coin{}
	var b block.Block
	for _, path := range realdata.Glob(tb, rel, "*.bin") {
		require.NoError(tb, b.Decode(realdata.Read(tb, path)))
		for _, raw := range b.Txs {
			tx := Tx{Inputs: make([]Coin, raw.Inputs), Time: int64(binary.LittleEndian.Uint32(b.Raw[timeAt:]))}
			for i, in := range b.Inputs[raw.FirstInput:][:raw.Inputs] {
				if spent, ok := outputs[*b.PrevID(&in)]; ok {
					tx.Inputs[i] = spent[in.PrevIndex]
				}
			}
			for _, out := range b.Outputs[raw.FirstOutput:][:raw.Outputs] {
				tx.Outputs = append(tx.Outputs, o.coin(out.Value, b.Bytes(out.Script)))
			}
			outputs[raw.ID] = tx.Outputs
			txs = append(txs, tx)
		}
	}
	return txs
}

func withUnknownInputs(txs []Tx) (blind []Tx) {
	for _, tx := range txs {
		tx.Inputs = make([]Coin, len(tx.Inputs))
		blind = append(blind, tx)
	}
	return blind
}
