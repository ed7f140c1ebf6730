package network

import (
	"encoding/binary"
	"math/big"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"
)

// target is a 256-bit number, least significant byte first, like a hash.
type target = chainhash.Hash

// expand decodes a header's bits. It fails for a target that is zero, negative
// or wider than 256 bits.
func expand(bits uint32) (t target, ok bool) {
	const sign = 0x00800000
	if bits&sign != 0 {
		return t, false
	}
	for i := range 3 {
		digit, at := byte(bits>>(8*i)), int(bits>>24)-3+i
		switch {
		case digit == 0 || at < 0:
		case at >= len(t):
			return t, false
		default:
			t[at], ok = digit, true
		}
	}
	return t, ok
}

func atMost(a, b *target) bool {
	for at := len(a) - 8; at >= 0; at -= 8 {
		if x, y := binary.LittleEndian.Uint64(a[at:]), binary.LittleEndian.Uint64(b[at:]); x != y {
			return x < y
		}
	}
	return true
}

// Proves reports whether a block's hash meets the target in its bits, and that
// target is within the network's limit. It does not allocate.
func Proves(params *chaincfg.Params, hash *chainhash.Hash, bits uint32) bool {
	t, ok := expand(bits)
	limit, _ := expand(params.PowLimitBits)
	return ok && atMost(hash, &t) && atMost(&t, &limit)
}

// Work returns the number of hashes that a block with these bits takes on
// average, or zero for bits that are not a target.
func Work(bits uint32) *big.Int {
	t, ok := expand(bits)
	if !ok {
		return new(big.Int)
	}
	var bigEndian [chainhash.HashSize]byte
	for i, digit := range t {
		bigEndian[len(t)-1-i] = digit
	}
	one := big.NewInt(1)
	divisor := new(big.Int).SetBytes(bigEndian[:])
	return divisor.Div(new(big.Int).Lsh(one, 256), divisor.Add(divisor, one))
}

// ByWork returns the network with the strictest limit that a block meets:
// mainnet, signet, regtest or nil. The testnets share mainnet's limit, so this
// alone cannot tell them from it.
func ByWork(hash *chainhash.Hash, bits uint32) *chaincfg.Params {
	for _, params := range known {
		if Proves(params, hash, bits) {
			return params
		}
	}
	return nil
}
