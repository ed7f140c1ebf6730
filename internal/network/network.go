// Package network names the Bitcoin networks and recognises them by magic,
// by genesis block and by proof of work.
package network

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/wire/v2"
)

const customSignetPrefix = "signet-"

var known = []*chaincfg.Params{
	&chaincfg.MainNetParams,
	&chaincfg.TestNet3Params,
	&chaincfg.TestNet4Params,
	&chaincfg.SigNetParams,
	&chaincfg.RegressionNetParams,
}

// Magic is the four bytes that start a record of a blk or rev file, in file order.
type Magic [4]byte

// MagicOf returns a network's magic.
func MagicOf(params *chaincfg.Params) Magic {
	var magic Magic
	binary.LittleEndian.PutUint32(magic[:], uint32(params.Net))
	return magic
}

// Params returns the network with a name: mainnet, testnet3, testnet4, signet,
// regtest, or signet-MAGIC for a custom signet, with its magic in hex.
// Letter case is ignored, and the result's Name is the canonical spelling.
// The result is shared: do not change it.
func Params(name string) (*chaincfg.Params, error) {
	lower := strings.ToLower(name)
	for _, params := range known {
		if params.Name == lower {
			return params, nil
		}
	}
	if digits, ok := strings.CutPrefix(lower, customSignetPrefix); ok {
		if magic, err := hex.DecodeString(digits); err == nil && len(magic) == len(Magic{}) {
			return Signet(Magic(magic)), nil
		}
	}
	return nil, fmt.Errorf("unknown network %q: use mainnet, testnet3, testnet4, signet, regtest or signet-MAGIC (8 hex digits)", name)
}

// Signet returns the signet with a magic. Signets share everything else that
// Assay needs, their genesis block included.
func Signet(magic Magic) *chaincfg.Params {
	if magic == MagicOf(&chaincfg.SigNetParams) {
		return &chaincfg.SigNetParams
	}
	params := chaincfg.SigNetParams
	params.Name = customSignetPrefix + hex.EncodeToString(magic[:])
	params.Net = wire.BitcoinNet(binary.LittleEndian.Uint32(magic[:]))
	return &params
}

// ByMagic returns the public network with a magic, or nil.
func ByMagic(magic Magic) *chaincfg.Params {
	for _, params := range known {
		if MagicOf(params) == magic {
			return params
		}
	}
	return nil
}

// ByGenesis returns the public network that starts with a block, or nil.
func ByGenesis(hash chainhash.Hash) *chaincfg.Params {
	for _, params := range known {
		if *params.GenesisHash == hash {
			return params
		}
	}
	return nil
}
