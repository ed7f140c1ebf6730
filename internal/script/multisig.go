package script

import "github.com/btcsuite/btcd/txscript/v2"

// isMultisig matches "m key... n OP_CHECKMULTISIG" with 1 <= m <= n <= 20, as
// Core does. btcd's test differs: it allows m = 0 and m > n, and stops at 16.
func isMultisig(s []byte) bool {
	op, data, s, _ := CutOp(s)
	required := keyCount(op, data)
	if required == 0 {
		return false
	}
	for keys := 0; ; keys++ {
		if op, data, s, _ = CutOp(s); !isPublicKey(data) {
			return required <= keys && keyCount(op, data) == keys && len(s) == 1 && s[0] == txscript.OP_CHECKMULTISIG
		}
	}
}

// keyCount reads an operation as a minimally encoded number from 1 to 20, and
// returns 0 for anything else.
func keyCount(op byte, data []byte) int {
	switch {
	case txscript.IsSmallInt(op):
		return txscript.AsSmallInt(op)
	case op == txscript.OP_DATA_1 && data[0] > 16 && data[0] <= txscript.MaxPubKeysPerMultiSig:
		return int(data[0])
	default:
		return 0
	}
}
