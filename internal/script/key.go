package script

import (
	"crypto/sha256"

	"github.com/btcsuite/btcd/txscript/v2"
	"golang.org/x/crypto/ripemd160" //nolint:staticcheck // Bitcoin's addresses are defined by it.
)

const (
	hashSize          = 20
	minProgramSize    = 2
	maxProgramSize    = 40
	maxWitnessVersion = 16
	anchorProgram     = "\x4e\x73"
)

// AppendKey appends the key of pkScript's owner to dst and returns the
// script's type. It allocates only to grow dst.
func AppendKey(dst, pkScript []byte) ([]byte, Type) {
	s, n := pkScript, len(pkScript)
	if n == 0 {
		return append(dst, byte(NonStandard)), NonStandard
	}
	switch op := s[0]; {
	case op == txscript.OP_0 || op >= txscript.OP_1 && op <= txscript.OP_16:
		if n < 2 || int(s[1]) != n-2 {
			break
		}
		version := byte(txscript.AsSmallInt(op))
		if t := witnessType(version, s[2:]); t != NonStandard {
			return appendWitnessKey(dst, t, version, s[2:]), t
		}
	case op == txscript.OP_DUP:
		if n == 25 && s[1] == txscript.OP_HASH160 && s[2] == hashSize &&
			s[23] == txscript.OP_EQUALVERIFY && s[24] == txscript.OP_CHECKSIG {
			return append(append(dst, byte(P2PKH)), s[3:23]...), P2PKH
		}
	case op == txscript.OP_HASH160:
		if n == 23 && s[1] == hashSize && s[22] == txscript.OP_EQUAL {
			return append(append(dst, byte(P2SH)), s[2:22]...), P2SH
		}
	case op == txscript.OP_RETURN:
		return dst, NullData
	case int(op) == n-2 && s[n-1] == txscript.OP_CHECKSIG && isPublicKey(s[1:n-1]):
		return appendHash160(append(dst, byte(P2PKH)), s[1:n-1]), P2PK
	}
	t := NonStandard
	if isMultisig(s) {
		t = Multisig
	}
	return append(append(dst, byte(t)), s...), t
}

// witnessType returns NonStandard for what is no valid witness program.
func witnessType(version byte, program []byte) Type {
	switch n := len(program); {
	case version == 0 && n == hashSize:
		return P2WPKH
	case version == 1 && n == sha256.Size:
		return P2TR
	case version == 0 && n == sha256.Size:
		return P2WSH
	case version == 0 || version > maxWitnessVersion || n < minProgramSize || n > maxProgramSize:
		return NonStandard
	case version == 1 && string(program) == anchorProgram:
		return Anchor
	default:
		return WitnessUnknown
	}
}

func appendWitnessKey(dst []byte, t Type, version byte, program []byte) []byte {
	dst = append(dst, byte(t))
	if t == WitnessUnknown {
		dst = append(dst, version)
	}
	return append(dst, program...)
}

// appendHash160 is btcd's Hash160 without its allocations: nearly every output
// of the early chain is P2PK.
func appendHash160(dst, publicKey []byte) []byte {
	inner := sha256.Sum256(publicKey)
	outer := ripemd160.New()
	outer.Write(inner[:])
	return outer.Sum(dst)
}

// isPublicKey goes by prefix and length, as Core does: the point need not lie
// on the curve, and the hybrid forms 6 and 7 count.
func isPublicKey(b []byte) bool {
	switch len(b) {
	case 33:
		return b[0] == 2 || b[0] == 3
	case 65:
		return b[0] == 4 || b[0] == 6 || b[0] == 7
	default:
		return false
	}
}
