package forge

// appendSpent adds a spent coin as Core's undo files hold it.
func appendSpent(b []byte, c *Coin, script []byte) []byte {
	code := uint64(c.Height) * 2
	if c.Coinbase {
		code++
	}
	// The zero once held the transaction's version. Only height 0, which cannot be spent, goes without.
	b = append(appendVarint(b, code), 0)
	b = appendVarint(b, compressAmount(uint64(c.Value)))
	switch c.Address.Kind() {
	case P2PKH, HashOfP2PK:
		return append(append(b, 0), script[3:23]...)
	case P2SHWitness, P2SHMultisig:
		return append(append(b, 1), script[2:22]...)
	case P2PK:
		return append(b, script[1:34]...)
	case P2PKUncompressed:
		return append(append(b, 4|script[65]&1), script[2:34]...)
	default:
		return append(appendVarint(b, uint64(len(script))+6), script...)
	}
}

// appendVarint adds Core's VARINT: big-endian base 128, less one for each continuation.
func appendVarint(b []byte, n uint64) []byte {
	var digits [10]byte
	i := len(digits) - 1
	digits[i] = byte(n & 0x7f)
	for n > 0x7f {
		n = n>>7 - 1
		i--
		digits[i] = byte(n) | 0x80
	}
	return append(b, digits[i:]...)
}

// compressAmount moves up to nine trailing decimal zeros into the last digit.
func compressAmount(n uint64) uint64 {
	if n == 0 {
		return 0
	}
	for zeros := range uint64(9) {
		if digit := n % 10; digit != 0 {
			return 1 + (n/10*9+digit-1)*10 + zeros
		}
		n /= 10
	}
	return n * 10
}
