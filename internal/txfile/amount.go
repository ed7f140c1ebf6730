package txfile

import (
	"bytes"
	"strconv"
)

const (
	maxMoney  = 21_000_000 * 100_000_000
	maxAmount = 40 // characters
)

// scaled returns a decimal number times 10^decimals, if that is a whole number
// from 0 to most, which is under 10^17. No float is involved, so it is exact.
func scaled(text []byte, decimals int, most int64) (value int64, ok bool) {
	if len(text) > maxAmount {
		return 0, false
	}
	if at := bytes.IndexAny(text, "eE"); at >= 0 {
		exponent, err := strconv.ParseInt(string(text[at+1:]), 10, 8)
		if err != nil {
			return 0, false
		}
		text, decimals = text[:at], decimals+int(exponent)
	}
	whole, fraction, _ := bytes.Cut(text, []byte{'.'})
	kept := len(whole) + decimals // digits that are before the point once it has moved
	for _, digits := range [...][]byte{whole, fraction} {
		for _, c := range digits {
			if kept--; c < '0' || c > '9' || kept < 0 && c != '0' || value > most {
				return 0, false
			} else if kept >= 0 {
				value = 10*value + int64(c-'0')
			}
		}
	}
	for ; kept > 0 && value <= most; kept-- {
		value *= 10
	}
	if len(whole) == 0 || value > most {
		return 0, false
	}
	return value, true
}
