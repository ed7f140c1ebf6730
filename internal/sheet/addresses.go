package sheet

import "strings"

// AddressHeaders are the headers that people give to a column of addresses.
var AddressHeaders = []string{
	"address", "bitcoin address", "btc address", "xbt address", "wallet address", "digital currency address",
	"crypto address", "deposit address", "addresses", "bitcoin addresses", "btc addresses", "wallet addresses", "addr", "adresse",
}

// LooksLikeAddress accepts the shape of any coin's address, of a txid and of
// TXID:VOUT, mistyped or not.
func LooksLikeAddress(cell string) bool {
	return len(cell) >= 24 && strings.ContainsAny(cell, "0123456789") && !strings.ContainsFunc(cell, func(r rune) bool {
		return (r < '0' || r > ':') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}
