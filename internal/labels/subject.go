package labels

import (
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
)

// Subject is what a label is about: a scope byte, then an address's key, a
// txid's bytes as they are printed, or a coinbase tag.
type Subject string

// An address's scope is the networks on which its spelling is valid. These
// bytes are stored.
const (
	scopeMainnet    = 'm'
	scopeTestBase58 = 'b' // every test network
	scopeTestnet    = 't' // witness addresses of the testnets and signets
	scopeRegtest    = 'r' // witness addresses of regtest
	scopeTx         = 'x'
	scopeCoinbase   = 'c'
)

var scopeParams = map[byte]*chaincfg.Params{
	scopeMainnet: &chaincfg.MainNetParams, scopeTestBase58: &chaincfg.TestNet3Params,
	scopeTestnet: &chaincfg.TestNet3Params, scopeRegtest: &chaincfg.RegressionNetParams,
}

func scopesOf(params *chaincfg.Params) (base58, witness byte) {
	switch params.Bech32HRPSegwit {
	case chaincfg.MainNetParams.Bech32HRPSegwit:
		return scopeMainnet, scopeMainnet
	case chaincfg.RegressionNetParams.Bech32HRPSegwit:
		return scopeTestBase58, scopeRegtest
	}
	return scopeTestBase58, scopeTestnet
}

func addressSubject(key []byte, params *chaincfg.Params) Subject {
	base58, scope := scopesOf(params)
	if len(key) > 0 && (script.Type(key[0]) == script.P2PKH || script.Type(key[0]) == script.P2SH) {
		scope = base58
	}
	return Subject(string(rune(scope)) + string(key))
}

// ParseSubject reads a txid, or an address of any Bitcoin network.
func ParseSubject(text string) (Subject, error) {
	if text = strings.TrimSpace(text); len(text) == 64 {
		if id, err := hex.DecodeString(text); err == nil {
			return Subject(string(scopeTx) + string(id)), nil
		}
	}
	return ParseAddress(text)
}

// ParseAddress reads an address of any Bitcoin network.
func ParseAddress(text string) (_ Subject, err error) {
	for _, params := range []*chaincfg.Params{&chaincfg.MainNetParams, &chaincfg.TestNet3Params, &chaincfg.RegressionNetParams} {
		var key []byte
		if key, err = script.ParseAddress(text, params); err == nil {
			return addressSubject(key, params), nil
		}
		if !errors.Is(err, script.ErrOtherNetwork) {
			break
		}
	}
	return "", err
}

// CoinbaseTag is the subject for text that a pool writes in its coinbase scripts.
func CoinbaseTag(tag string) Subject { return Subject(string(scopeCoinbase) + tag) }

// Kind is "address", "txid" or "coinbase_tag".
func (s Subject) Kind() string {
	switch s[0] {
	case scopeTx:
		return "txid"
	case scopeCoinbase:
		return "coinbase_tag"
	}
	return "address"
}

// String spells the subject in the usual way.
func (s Subject) String() string {
	switch s[0] {
	case scopeTx:
		return hex.EncodeToString([]byte(s[1:]))
	case scopeCoinbase:
		return string(s[1:])
	}
	address, _ := script.Address([]byte(s[1:]), scopeParams[s[0]]) // it was parsed from an address
	return address
}

// txid is that of a transaction's subject.
func (s Subject) txid() schema.Hash {
	id := chainhash.Hash([]byte(s[1:]))
	slices.Reverse(id[:])
	return schema.HashOf(&id)
}
