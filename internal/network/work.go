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

// mainnetFloors says that from a time on, every mainnet block took at least
// 2^log2 hashes. A block of that age with less work is from another network.
var mainnetFloors = []struct {
	since uint32
	log2  int
}{
	{1296688602, 46}, // 2011-02-02, when testnet3 starts: difficulty 22,012
	{1325376000, 52}, // 2012-01-01: 1.16 million
	{1372636800, 56}, // 2013-07-01: 21 million
	{1388534400, 61}, // 2014-01-01: 1.18 billion
	{1420070400, 67}, // 2015-01-01: 41 billion
	{1514764800, 72}, // 2018-01-01: 1.87 trillion
}

// ByWork returns the public networks that could have mined a block, judged by
// its proof of work and its time. It tells mainnet and regtest from all others;
// the testnets and signet may look alike.
func ByWork(hash *chainhash.Hash, bits, time uint32) []*chaincfg.Params {
	mainnet, work := Proves(&chaincfg.MainNetParams, hash, bits), Work(bits).BitLen()
	for _, floor := range mainnetFloors {
		mainnet = mainnet && (time < floor.since || work > floor.log2)
	}
	if mainnet {
		return []*chaincfg.Params{&chaincfg.MainNetParams}
	}
	var found []*chaincfg.Params
	for _, params := range []*chaincfg.Params{&chaincfg.TestNet3Params, &chaincfg.TestNet4Params, &chaincfg.SigNetParams} {
		if Proves(params, hash, bits) && int64(time) >= params.GenesisBlock.Header.Timestamp.Unix() {
			found = append(found, params)
		}
	}
	if found == nil && Proves(&chaincfg.RegressionNetParams, hash, bits) {
		found = append(found, &chaincfg.RegressionNetParams)
	}
	return found
}
