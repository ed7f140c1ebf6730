package script

import "github.com/btcsuite/btcd/txscript/v2"

// isMultisig matches "m key... n OP_CHECKMULTISIG" with 1 <= m <= n <= 20, as
// Core does. btcd's test differs: it allows m = 0 and m > n, and stops at 16.
func isMultisig(s []byte) bool {
	if len(s) == 0 || s[len(s)-1] != txscript.OP_CHECKMULTISIG {
		return false
	}
	ops := txscript.MakeScriptTokenizer(0, s[:len(s)-1])
	if !ops.Next() {
		return false
	}
	required, keys := keyCount(&ops), 0
	for ops.Next() {
		if !isPublicKey(ops.Data()) {
			return ops.Done() && required >= 1 && required <= keys && keyCount(&ops) == keys
		}
		keys++
	}
	return false
}

// keyCount reads the current operation as a minimally encoded number from 1 to
// 20, and returns 0 for anything else.
func keyCount(ops *txscript.ScriptTokenizer) int {
	op := ops.Opcode()
	if txscript.IsSmallInt(op) {
		return txscript.AsSmallInt(op)
	}
	if op == txscript.OP_DATA_1 {
		if n := int(ops.Data()[0]); n > 16 && n <= txscript.MaxPubKeysPerMultiSig {
			return n
		}
	}
	return 0
}
