package block

import (
	"github.com/btcsuite/btcd/txscript/v2"

	"github.com/assay-btc/assay/internal/script"
)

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
	rest := rawPrefix[at:]
	return leadingNumber(rest[:min(size, uint64(len(rest)))])
}

// leadingNumber accepts only the shortest push of a number that is not negative.
func leadingNumber(coinbase []byte) (int64, bool) {
	const maxSize = 4
	op, data, _, ok := script.CutOp(coinbase)
	if !ok {
		return 0, false
	}
	if txscript.IsSmallInt(op) {
		return int64(txscript.AsSmallInt(op)), true
	}
	n, err := txscript.MakeScriptNum(data, true, maxSize)
	if err != nil || op > maxSize || n <= 16 {
		return 0, false
	}
	return int64(n), true
}
