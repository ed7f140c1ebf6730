package forge

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/simulate/draw"
)

var le = binary.LittleEndian

// encoder serialises transactions. It must see the blocks in order, since an
// input needs the txid of its parent.
type encoder struct {
	seed                  uint64
	txids                 []chainhash.Hash
	base, script, witness []byte
	touched               byte // keeps the compiler from dropping the early reads of txids
}

// encode fills the block's body and undo data, both without the coinbase and the leading count.
func (e *encoder) encode(b *Block) {
	b.body, b.undo, b.ends = b.body[:0], b.undo[:0], b.ends[:0]
	r := draw.New(b.Entropy, 0)
	// Parents lie all over a table far larger than the cache. Asking for them in
	// one tight loop lets the misses overlap.
	for i := range b.Inputs {
		e.touched ^= e.txids[b.Inputs[i].Tx][0]
	}
	inputs, outputs := b.Inputs, b.Outputs
	for i := range b.Txs {
		tx := &b.Txs[i]
		e.serialise(tx, inputs[:tx.Inputs], outputs[:tx.Outputs], &r)
		e.txids[int(b.First)+1+i] = hash256(e.base)

		hasWitness := len(e.witness) > tx.Inputs // an empty witness is one byte
		if hasWitness {
			b.body = appendWitnessForm(b.body, e.base, e.witness)
		} else {
			b.body = append(b.body, e.base...)
		}
		b.undo = appendCount(b.undo, tx.Inputs)
		for j := range tx.Inputs {
			e.script = inputs[j].Address.AppendScript(e.script[:0], e.seed)
			b.undo = appendSpent(b.undo, &inputs[j].Coin, e.script)
		}
		b.ends = append(b.ends, txEnd{len(b.body), len(b.undo), hasWitness})
		inputs, outputs = inputs[tx.Inputs:], outputs[tx.Outputs:]
	}
}

// serialise leaves the transaction without witnesses in e.base, and those in e.witness.
func (e *encoder) serialise(tx *Tx, inputs []Input, outputs []Output, r *draw.Source) {
	b, script, witness := le.AppendUint32(e.base[:0], tx.Version), e.script, e.witness[:0]
	b = appendCount(b, len(inputs))
	for i := range inputs {
		in := &inputs[i]
		b = le.AppendUint32(append(b, e.txids[in.Tx][:]...), uint32(in.Vout))
		script = script[:0]
		if i == 0 && tx.Envelope > 0 {
			witness = appendEnvelope(witness, tx.Envelope, r)
		} else {
			script, witness = unlock(script, witness, in, r, e.seed)
		}
		b = le.AppendUint32(append(appendCount(b, len(script)), script...), tx.Sequence)
	}
	b = appendCount(b, len(outputs))
	for _, out := range outputs {
		b = appendOutput(b, out, e.seed)
	}
	e.base, e.script, e.witness = le.AppendUint32(b, tx.LockTime), script, witness
}

func appendOutput(b []byte, out Output, seed uint64) []byte {
	b = append(le.AppendUint64(b, uint64(out.Value)), 0)
	start := len(b)
	b = out.Address.AppendScript(b, seed)
	b[start-1] = byte(len(b) - start) // every script is under 253 bytes
	return b
}

// appendWitnessForm adds a transaction as BIP 144 lays it out.
func appendWitnessForm(b, base, witness []byte) []byte {
	lockTime := len(base) - 4
	b = append(append(b, base[:4]...), 0, 1)
	b = append(append(b, base[4:lockTime]...), witness...)
	return append(b, base[lockTime:]...)
}

// appendCount adds a CompactSize. Nothing simulated reaches 65,536.
func appendCount(b []byte, n int) []byte {
	if n < 0xfd {
		return append(b, byte(n))
	}
	return append(b, 0xfd, byte(n), byte(n>>8))
}

func hash256(b []byte) chainhash.Hash {
	h := sha256.Sum256(b)
	return sha256.Sum256(h[:])
}
