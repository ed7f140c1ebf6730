package undo

import (
	"errors"

	"github.com/btcsuite/btcd/btcec/v2"
	"github.com/btcsuite/btcd/txscript/v2"
)

// Script codes. A code from codeRaw on is the script's length plus codeRaw.
const (
	codePubKeyHash = 0
	codeScriptHash = 1
	codeFullKey    = 4 // and 5; codes 2 and 3 are a compressed key's first byte
	codeRaw        = 6
)

const maxValue = 21_000_000 * 100_000_000

// expandAmount undoes a coding that moves trailing decimal zeros into an exponent.
func expandAmount(code uint64) (value int64, ok bool) {
	if code == 0 {
		return 0, true
	}
	exponent, digits := (code-1)%10, (code-1)/10
	if exponent < 9 {
		digits = digits/9*10 + digits%9
	}
	digits++
	for ; exponent > 0 && digits <= maxValue; exponent-- {
		digits *= 10
	}
	return int64(digits), digits <= maxValue
}

// storedSize returns how many bytes follow a script code.
func storedSize(code uint64) uint64 {
	switch {
	case code <= codeScriptHash:
		return 20
	case code < codeRaw:
		return 32
	default:
		return code - codeRaw
	}
}

func appendScript(script []byte, code uint64, data []byte) ([]byte, error) {
	switch {
	case code == codePubKeyHash:
		script = append(script, txscript.OP_DUP, txscript.OP_HASH160, txscript.OP_DATA_20)
		return append(append(script, data...), txscript.OP_EQUALVERIFY, txscript.OP_CHECKSIG), nil
	case code == codeScriptHash:
		script = append(script, txscript.OP_HASH160, txscript.OP_DATA_20)
		return append(append(script, data...), txscript.OP_EQUAL), nil
	case code < codeFullKey:
		script = append(script, txscript.OP_DATA_33, byte(code))
		return append(append(script, data...), txscript.OP_CHECKSIG), nil
	case code < codeRaw:
		key, err := btcec.ParsePubKey(append([]byte{byte(code - 2)}, data...))
		if err != nil {
			return nil, errors.New("a public key is not on the curve")
		}
		script = append(script, txscript.OP_DATA_65)
		return append(append(script, key.SerializeUncompressed()...), txscript.OP_CHECKSIG), nil
	default:
		return append(script, data...), nil
	}
}
