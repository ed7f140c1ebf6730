package block

import "github.com/btcsuite/btcd/txscript/v2"

// CoinbaseHeight returns the number that starts the coinbase script, in the
// form that BIP 34 demands. The block's first 160 bytes are enough. Where
// BIP 34 does not apply, a coinbase may start with a number that is no height.
func CoinbaseHeight(rawPrefix []byte) (int64, bool) {
	txs, at, err := readCompactSize(rawPrefix, headerSize)
	if err != nil || txs == 0 {
		return 0, false
	}
	if at, _, err = skipVersion(rawPrefix, at); err != nil {
		return 0, false
	}
	inputs, outpoint, err := readCompactSize(rawPrefix, at)
	if err != nil || inputs != 1 {
		return 0, false
	}
	size, at, err := readCompactSize(rawPrefix, outpoint+outpointSize)
	if err != nil || !isNullOutpoint(rawPrefix[outpoint:]) {
		return 0, false
	}
	script := rawPrefix[at:]
	return leadingNumber(script[:min(size, uint64(len(script)))])
}

// leadingNumber accepts only the shortest push of a number that is not negative.
func leadingNumber(script []byte) (int64, bool) {
	const maxSize = 4
	ops := txscript.MakeScriptTokenizer(0, script)
	if !ops.Next() {
		return 0, false
	}
	if txscript.IsSmallInt(ops.Opcode()) {
		return int64(txscript.AsSmallInt(ops.Opcode())), true
	}
	n, err := txscript.MakeScriptNum(ops.Data(), true, maxSize)
	if err != nil || ops.Opcode() > maxSize || n <= 16 {
		return 0, false
	}
	return int64(n), true
}
