package script

import (
	"github.com/btcsuite/btcd/address/v2/base58"
	"github.com/btcsuite/btcd/address/v2/bech32"
	"github.com/btcsuite/btcd/chaincfg/v2"
)

// Address returns the address of a key made by AppendKey or ParseAddress, and
// false if it has none.
func Address(key []byte, params *chaincfg.Params) (string, bool) {
	if len(key) < 2 {
		return "", false
	}
	switch t, body := Type(key[0]), key[1:]; t {
	case P2PKH:
		return base58Address(params.PubKeyHashAddrID, body)
	case P2SH:
		return base58Address(params.ScriptHashAddrID, body)
	case P2WPKH, P2WSH:
		return witnessAddress(t, 0, body, params)
	case P2TR, Anchor:
		return witnessAddress(t, 1, body, params)
	case WitnessUnknown:
		return witnessAddress(t, body[0], body[1:], params)
	default:
		return "", false
	}
}

func base58Address(prefix byte, hash []byte) (string, bool) {
	if len(hash) != hashSize {
		return "", false
	}
	return base58.CheckEncode(hash, prefix), true
}

// witnessAddress calls bech32 itself because btcd's address types stop at
// witness version 1.
func witnessAddress(t Type, version byte, program []byte, params *chaincfg.Params) (string, bool) {
	if witnessType(version, program) != t {
		return "", false
	}
	groups, err := bech32.ConvertBits(program, 8, 5, true)
	if err != nil {
		return "", false
	}
	encode := bech32.EncodeM
	if version == 0 {
		encode = bech32.Encode
	}
	s, err := encode(params.Bech32HRPSegwit, append([]byte{version}, groups...))
	return s, err == nil
}
