package script

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/btcsuite/btcd/chaincfg/v2"
)

// AppendName appends a key's address, or else a name that stands for its script.
func AppendName(dst, key []byte, params *chaincfg.Params) []byte {
	if named := AppendAddress(dst, key, params); len(named) > len(dst) {
		return named
	}
	hash := sha256.Sum256(key[1:])
	return hex.AppendEncode(append(dst, "script:"...), hash[:])
}
