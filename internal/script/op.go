package script

import (
	"encoding/binary"

	"github.com/btcsuite/btcd/txscript/v2"
)

// CutOp splits the first operation, and the data that it pushes, off a script.
// ok is false if the script is empty or ends inside the push. btcd's tokenizer
// does the same, but allocates an error for that, and anyone can write such a
// script into an output.
func CutOp(s []byte) (op byte, data, rest []byte, ok bool) {
	if len(s) == 0 {
		return 0, nil, nil, false
	}
	var size uint32
	switch op, s = s[0], s[1:]; {
	case op < txscript.OP_PUSHDATA1:
		size = uint32(op)
	case op > txscript.OP_PUSHDATA4:
	case op == txscript.OP_PUSHDATA1 && len(s) >= 1:
		size, s = uint32(s[0]), s[1:]
	case op == txscript.OP_PUSHDATA2 && len(s) >= 2:
		size, s = uint32(binary.LittleEndian.Uint16(s)), s[2:]
	case op == txscript.OP_PUSHDATA4 && len(s) >= 4:
		size, s = binary.LittleEndian.Uint32(s), s[4:]
	default:
		return 0, nil, nil, false
	}
	if uint64(size) > uint64(len(s)) {
		return 0, nil, nil, false
	}
	return op, s[:size], s[size:], true
}
