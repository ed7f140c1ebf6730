package forge

import (
	"github.com/btcsuite/btcd/txscript/v2"

	"github.com/assay-btc/assay/internal/simulate/draw"
)

const (
	signAll   = byte(txscript.SigHashAll)
	signOffer = byte(txscript.SigHashSingle | txscript.SigHashAnyOneCanPay)

	multisigSize = 105 // of a 2-of-3 script
	maxPush      = 520
)

// unlock adds an input's signature script, without its length, to script, and
// its whole witness to witness. Signatures come from r. Keys come from the
// address, so an address always shows the same ones.
func unlock(script, witness []byte, in *Input, r *draw.Source, seed uint64) (_, _ []byte) {
	keys := draw.New(^seed, uint64(in.Address.Number()))
	sighash := signAll
	if in.Offer {
		sighash = signOffer
	}
	switch in.Address.Kind() {
	case P2SHWitness:
		script = keys.Append(append(script, 22, txscript.OP_0, 20), 20)
		fallthrough
	case P2WPKH:
		return script, pushKey(pushECDSA(append(witness, 2), r, sighash), &keys)
	case P2WSH:
		witness = pushECDSA(pushECDSA(append(witness, 4, 0), r, sighash), r, sighash)
		return script, appendMultisig(append(witness, multisigSize), &keys)
	case P2TR:
		if in.Offer || in.Address.Number()%8 == 0 {
			return script, append(r.Append(append(witness, 1, 65), 64), sighash)
		}
		return script, r.Append(append(witness, 1, 64), 64)
	case P2PKH, HashOfP2PK:
		script = pushKey(pushECDSA(script, r, sighash), &keys)
	case P2SHMultisig:
		script = pushECDSA(pushECDSA(append(script, txscript.OP_0), r, sighash), r, sighash)
		script = appendMultisig(append(script, txscript.OP_PUSHDATA1, multisigSize), &keys)
	case P2PK, P2PKUncompressed:
		script = pushECDSA(script, r, sighash)
	case Multisig:
		script = pushECDSA(append(script, txscript.OP_0), r, sighash)
	case NonStandard:
		script = append(script, txscript.OP_1)
	default: // anchors and future witness versions need nothing
	}
	return script, append(witness, 0)
}

// pushECDSA adds a length, then a strict DER signature with a low S, then the sighash byte.
func pushECDSA(b []byte, r *draw.Source, sighash byte) []byte {
	pad := byte(r.Uint64() & 1) // an R with its top bit set takes a zero in front
	b = append(b, 71+pad, 0x30, 68+pad, 0x02, 32+pad, 0)
	b = r.Append(b[:len(b)-1+int(pad)], 32)
	b[len(b)-32] = b[len(b)-32]&0x7d | 1 | pad<<7
	b = r.Append(append(b, 0x02, 32), 32)
	b[len(b)-32] = b[len(b)-32]&0x7d | 1
	return append(b, sighash)
}

// pushKey adds a length and 33 bytes in the form of a compressed key.
func pushKey(b []byte, r *draw.Source) []byte {
	b = r.Append(append(b, 33, 2), 32)
	b[len(b)-33] |= b[len(b)-1] & 1
	return b
}

func appendMultisig(b []byte, keys *draw.Source) []byte {
	b = pushKey(pushKey(pushKey(append(b, txscript.OP_2), keys), keys), keys)
	return append(b, txscript.OP_3, txscript.OP_CHECKMULTISIG)
}

// appendEnvelope adds the witness of a taproot script spend that carries n bytes of data.
func appendEnvelope(witness []byte, n int, r *draw.Source) []byte {
	pushes := (n + maxPush - 1) / maxPush
	witness = r.Append(append(witness, 3, 64), 64)
	witness = appendCount(witness, 37+3*pushes+n)
	witness = append(r.Append(append(witness, 32), 32), txscript.OP_CHECKSIG, txscript.OP_0, txscript.OP_IF)
	for ; n > 0; n -= maxPush {
		size := min(n, maxPush)
		witness = r.Append(append(witness, txscript.OP_PUSHDATA2, byte(size), byte(size>>8)), size)
	}
	return r.Append(append(witness, txscript.OP_ENDIF, 33, byte(txscript.BaseLeafVersion)), 32)
}
