package script

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"

	"github.com/btcsuite/btcd/chaincfg/v2"
)

// Address returns the address of a key made by AppendKey or ParseAddress, and
// false if it has none.
func Address(key []byte, params *chaincfg.Params) (string, bool) {
	text := AppendAddress(make([]byte, 0, 90), key, params)
	return string(text), len(text) > 0
}

// AppendAddress appends a key's address, or nothing if it has none. Unlike
// btcd's encoders it allocates only to grow dst, since an export spells billions.
func AppendAddress(dst, key []byte, params *chaincfg.Params) []byte {
	if len(key) < 2 {
		return dst
	}
	switch t, body := Type(key[0]), key[1:]; t {
	case P2PKH:
		return appendBase58(dst, params.PubKeyHashAddrID, body)
	case P2SH:
		return appendBase58(dst, params.ScriptHashAddrID, body)
	case P2WPKH, P2WSH:
		return appendBech32(dst, t, 0, body, params.Bech32HRPSegwit)
	case P2TR, Anchor:
		return appendBech32(dst, t, 1, body, params.Bech32HRPSegwit)
	case WitnessUnknown:
		return appendBech32(dst, t, body[0], body[1:], params.Bech32HRPSegwit)
	default:
		return dst
	}
}

const (
	base58Digits = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
	fiveDigits   = 58 * 58 * 58 * 58 * 58
)

func appendBase58(dst []byte, prefix byte, hash []byte) []byte {
	if len(hash) != hashSize {
		return dst
	}
	var padded [32]byte
	payload := padded[7:] // the prefix, the hash and the checksum
	payload[0] = prefix
	copy(payload[1:], hash)
	once := sha256.Sum256(payload[:1+hashSize])
	twice := sha256.Sum256(once[:])
	copy(payload[1+hashSize:], twice[:])

	var number [4]uint64
	for i := range number {
		number[i] = binary.BigEndian.Uint64(padded[8*i:])
	}
	var digits [40]byte
	for round := range 4 { // each takes ten digits off, and leaves one more word zero
		var rest uint64
		for i := round; i < len(number); i++ {
			number[i], rest = bits.Div64(rest, number[i], fiveDigits*fiveDigits)
		}
		ten, high, low := digits[30-10*round:][:10], uint32(rest/fiveDigits), uint32(rest%fiveDigits)
		for i := 4; i >= 0; i-- {
			ten[i], ten[5+i], high, low = base58Digits[high%58], base58Digits[low%58], high/58, low/58
		}
	}
	first := 0
	for first < len(digits) && digits[first] == '1' {
		first++
	}
	for i := 0; i < len(payload) && payload[i] == 0; i++ {
		dst = append(dst, '1')
	}
	return append(dst, digits[first:]...)
}

const bech32Digits = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"

// bech32Terms holds the sum of BIP 173's generators for each five bits that leave the checksum.
var bech32Terms = func() (terms [32]uint32) {
	for top := range terms {
		for bit, generator := range []uint32{0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3} {
			terms[top] ^= generator * uint32(top>>bit&1)
		}
	}
	return terms
}()

func bech32Step(sum uint32, group byte) uint32 {
	return sum&0x1ffffff<<5 ^ uint32(group) ^ bech32Terms[sum>>25&31]
}

func appendBech32(dst []byte, t Type, version byte, program []byte, prefix string) []byte {
	if witnessType(version, program) != t {
		return dst
	}
	sum := uint32(1)
	for i := range len(prefix) {
		sum = bech32Step(sum, prefix[i]>>5)
	}
	sum = bech32Step(sum, 0)
	for i := range len(prefix) {
		sum = bech32Step(sum, prefix[i]&31)
	}
	dst, sum = append(append(dst, prefix...), '1', bech32Digits[version]), bech32Step(sum, version)
	var pending, held uint
	for _, b := range program {
		for pending, held = pending<<8|uint(b), held+8; held >= 5; held -= 5 {
			group := byte(pending >> (held - 5) & 31)
			dst, sum = append(dst, bech32Digits[group]), bech32Step(sum, group)
		}
	}
	if held > 0 {
		group := byte(pending << (5 - held) & 31)
		dst, sum = append(dst, bech32Digits[group]), bech32Step(sum, group)
	}
	for range 6 {
		sum = bech32Step(sum, 0)
	}
	if version == 0 {
		sum ^= 1
	} else {
		sum ^= 0x2bc830a3 // BIP 350
	}
	for shift := 25; shift >= 0; shift -= 5 {
		dst = append(dst, bech32Digits[sum>>shift&31])
	}
	return dst
}
