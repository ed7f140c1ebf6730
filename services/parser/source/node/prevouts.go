package node

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"net/http"

	"github.com/btcsuite/btcd/btcutil/v2"
	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/services/parser/source/undo"
)

// spentAnswer is many times what the prevouts of any mined block take.
const spentAnswer = 1 << 30

var errOtherBlock = refuse("what it says that the block spends does not fit the block")

// Prevouts returns the outputs that a block spends, one for each input but the
// coinbase's, or nil if the node does not tell. Their Height may be 0, for unknown.
func (c *Client) Prevouts(ctx context.Context, b *block.Block) (prevouts []undo.Prevout, err error) {
	if !c.noREST.Load() {
		if prevouts, err = c.spent(ctx, b); prevouts != nil || err != nil {
			return prevouts, err
		}
		c.noREST.Store(true)
	}
	if c.noPrevouts.Load() {
		return nil, nil
	}
	replies, err := c.batch(ctx, spentAnswer, ask("getblock", b.Hash.String(), 3))
	if err != nil {
		return nil, err
	}
	var verbose verboseBlock
	if err := replies[0].into(&verbose); err != nil {
		return nil, c.named(err)
	}
	if verbose.Tx == nil { // btcd has another name for it, and no prevouts
		c.noPrevouts.Store(true)
		return nil, nil
	}
	prevouts, err = verbose.prevouts(b)
	return prevouts, c.named(err)
}

// spent asks the REST interface of Core 30 and later, which takes no login. It returns nil if there is none.
func (c *Client) spent(ctx context.Context, b *block.Block) (prevouts []undo.Prevout, err error) {
	err = c.patiently(ctx, func() error {
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.address+"/rest/spenttxouts/"+b.Hash.String()+".bin", nil)
		if err != nil {
			return err
		}
		status, answer, err := c.send(req, spentAnswer)
		if err == nil && status == http.StatusOK {
			prevouts, err = decodeSpent(bytes.NewReader(answer), b)
		}
		return err
	})
	return prevouts, err
}

// decodeSpent reads a list for each transaction, of which the coinbase's is empty.
func decodeSpent(r *bytes.Reader, b *block.Block) ([]undo.Prevout, error) {
	counts := func(want uint32) bool {
		n, err := wire.ReadVarInt(r, 0)
		return err == nil && n == uint64(want)
	}
	if !counts(uint32(len(b.Txs))) || !counts(0) {
		return nil, errOtherBlock
	}
	prevouts := make([]undo.Prevout, 0, len(b.Inputs))
	for _, tx := range b.Txs[1:] {
		if !counts(tx.Inputs) {
			return nil, errOtherBlock
		}
		for range tx.Inputs {
			var value [8]byte
			n, _ := r.Read(value[:])
			script, err := wire.ReadVarBytes(r, 0, uint32(r.Len()), "script")
			prevout := undo.Prevout{Value: int64(binary.LittleEndian.Uint64(value[:])), Script: script}
			if n < len(value) || err != nil || !isAmount(prevout.Value) {
				return nil, errOtherBlock
			}
			prevouts = append(prevouts, prevout)
		}
	}
	if r.Len() > 0 {
		return nil, errOtherBlock
	}
	return prevouts, nil
}

func isAmount(sat int64) bool { return sat >= 0 && sat <= btcutil.MaxSatoshi }

// verboseBlock is Core's answer to getblock. Prevouts are in it from Core 23 on.
type verboseBlock struct {
	Tx []struct {
		TxID chainhash.Hash
		Vin  []struct {
			Prevout *struct {
				Height       int64
				Value        float64 // every amount is far within its 53 bits
				ScriptPubKey struct{ Hex string }
			}
		}
	}
}

func (v *verboseBlock) prevouts(b *block.Block) ([]undo.Prevout, error) {
	if len(v.Tx) != len(b.Txs) {
		return nil, errOtherBlock
	}
	prevouts := make([]undo.Prevout, 0, len(b.Inputs))
	for i, tx := range v.Tx[1:] {
		if own := &b.Txs[i+1]; tx.TxID != own.ID || len(tx.Vin) != int(own.Inputs) {
			return nil, errOtherBlock
		}
		for _, in := range tx.Vin {
			if in.Prevout == nil {
				return nil, nil
			}
			value, badValue := btcutil.NewAmount(in.Prevout.Value)
			script, badScript := hex.DecodeString(in.Prevout.ScriptPubKey.Hex)
			if errors.Join(badValue, badScript) != nil || !isAmount(int64(value)) {
				return nil, errOtherBlock
			}
			prevouts = append(prevouts, undo.Prevout{Height: in.Prevout.Height, Value: int64(value), Script: script})
		}
	}
	return prevouts, nil
}
