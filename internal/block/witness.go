package block

import (
	"fmt"

	"github.com/btcsuite/btcd/txscript/v2"

	"github.com/assay-btc/assay/internal/script"
)

// decodeWitnesses steps over a transaction's witnesses and notes what their
// signatures carry.
func (b *Block) decodeWitnesses(tx *Tx, at int) (int, error) {
	raw, start := b.Raw, at
	inputs := b.Inputs[tx.FirstInput:]
	for i := range inputs {
		n, next, err := readCount(raw, at, 1)
		if err != nil {
			return 0, fmt.Errorf("witness %d: %w", i, err)
		}
		at = next
		b.stack = b.stack[:0]
		for range n {
			size, item, err := readCount(raw, at, 1)
			if err != nil {
				return 0, fmt.Errorf("witness %d: %w", i, err)
			}
			at = item + size
			b.stack = append(b.stack, Span{uint32(item), uint32(at)})
		}
		if in := &inputs[i]; n > 0 && tx.FirstInput > 0 {
			in.Sighash |= b.witnessSighash(b.stack, in.Script.Start != in.Script.End)
		}
	}
	if at-start == len(inputs) {
		return 0, fmt.Errorf("%w: the witness flag is set, but every witness is empty", ErrEncoding)
	}
	return at, nil
}

// witnessSighash tells the kind of spend from the stack's last items. That is
// sound because a version 0 script that began like an annex or a control block
// would fail at its first opcode. Taproot is never nested in P2SH.
func (b *Block) witnessSighash(stack []Span, nested bool) (found Sighash) {
	if !nested {
		last := b.Bytes(stack[len(stack)-1])
		if len(stack) > 1 && len(last) > 0 && last[0] == txscript.TaprootAnnexTag {
			stack = stack[:len(stack)-1]
			last = b.Bytes(stack[len(stack)-1])
		}
		if len(stack) == 1 {
			return schnorrSighash(last)
		}
		if isControlBlock(last) {
			return b.tapscriptSighash(stack[:len(stack)-2], stack[len(stack)-2])
		}
	}
	// The last item is a public key or the script.
	for _, item := range stack[:len(stack)-1] {
		found |= derSighash(b.Bytes(item))
	}
	return found
}

func isControlBlock(item []byte) bool {
	return len(item) >= txscript.ControlBlockBaseSize &&
		(len(item)-txscript.ControlBlockBaseSize)%txscript.ControlBlockNodeSize == 0 &&
		item[0]&txscript.TaprootLeafMask == byte(txscript.BaseLeafVersion)
}

// tapscriptSighash believes in signatures only if the script checks one, since
// nothing but its length marks a Schnorr signature.
func (b *Block) tapscriptSighash(arguments []Span, leaf Span) (found Sighash) {
	for rest := b.Bytes(leaf); len(rest) > 0; {
		var op byte
		op, _, rest, _ = script.CutOp(rest)
		switch op {
		case txscript.OP_CHECKSIG, txscript.OP_CHECKSIGVERIFY, txscript.OP_CHECKSIGADD:
			for _, item := range arguments {
				found |= schnorrSighash(b.Bytes(item))
			}
			return found
		}
	}
	return 0
}
