package script

import (
	"errors"
	"fmt"
	"strings"

	"github.com/btcsuite/btcd/address/v2/base58"
	"github.com/btcsuite/btcd/address/v2/bech32"
	"github.com/btcsuite/btcd/chaincfg/v2"
)

// Every error of ParseAddress wraps one of these. None repeats the text, which
// may be a private key pasted by mistake.
var (
	ErrInvalidAddress = errors.New("not a Bitcoin address")
	ErrOtherNetwork   = errors.New("address of another network")
)

// maxAddressLength is bech32's limit. It also bounds base58's quadratic decoding.
const maxAddressLength = 90

// Networks that share a prefix cannot be told apart by an address.
var (
	witnessNetworks = map[string]string{"bc": "mainnet", "tb": "testnet or signet", "bcrt": "regtest"}
	base58Networks  = map[byte]string{
		0x00: "mainnet", 0x6f: "testnet, signet or regtest",
		0x05: "mainnet", 0xc4: "testnet, signet or regtest",
	}
)

// ParseAddress returns the key of an address on the given network. Space around
// it is ignored, and bech32 may be all upper case.
func ParseAddress(s string, params *chaincfg.Params) (key []byte, err error) {
	s = strings.TrimSpace(s)
	switch {
	case s == "":
		return nil, invalid("it is empty")
	case len(s) > maxAddressLength:
		return nil, invalid("it is longer than %d characters", maxAddressLength)
	}
	prefix, _, found := strings.Cut(strings.ToLower(s), "1")
	if found && (prefix == params.Bech32HRPSegwit || witnessNetworks[prefix] != "") {
		return parseWitness(s, params)
	}
	return parseBase58(s, params)
}

func parseWitness(s string, params *chaincfg.Params) ([]byte, error) {
	prefix, groups, checksum, err := bech32.DecodeGeneric(s)
	switch {
	case errors.As(err, new(bech32.ErrInvalidChecksum)):
		// btcd's message offers the checksum that would make the typo valid.
		return nil, errChecksum
	case err != nil:
		return nil, invalid("%v", err)
	case len(groups) == 0:
		return nil, invalid("it has no witness version")
	}
	version := groups[0]
	program, err := bech32.ConvertBits(groups[1:], 5, 8, false)
	if err != nil {
		return nil, invalid("its witness program is wrongly padded")
	}
	t := witnessType(version, program)
	switch {
	case t == NonStandard:
		return nil, invalid("there is no witness program of version %d and %d bytes", version, len(program))
	case (version == 0) != (checksum == bech32.Version0):
		return nil, invalid("witness version 0 takes a bech32 checksum, and later versions bech32m")
	case prefix != params.Bech32HRPSegwit:
		return nil, foreign(witnessNetworks[prefix], params)
	}
	return appendWitnessKey(nil, t, version, program), nil
}

func parseBase58(s string, params *chaincfg.Params) ([]byte, error) {
	hash, prefix, err := base58.CheckDecode(s)
	switch {
	case errors.Is(err, base58.ErrChecksum):
		return nil, errChecksum
	case err != nil:
		return nil, invalid("it is in neither of Bitcoin's base58 and bech32 forms")
	case len(hash) != hashSize:
		return nil, invalid("it holds %d bytes, and an address holds %d", len(hash), hashSize)
	case prefix == params.PubKeyHashAddrID:
		return append([]byte{byte(P2PKH)}, hash...), nil
	case prefix == params.ScriptHashAddrID:
		return append([]byte{byte(P2SH)}, hash...), nil
	}
	return nil, foreign(base58Networks[prefix], params)
}

var errChecksum = invalid("its checksum is wrong; look for a mistyped or missing character")

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalidAddress, fmt.Sprintf(format, args...))
}

// foreign explains a well-formed address whose prefix is not ours.
func foreign(network string, params *chaincfg.Params) error {
	if network == "" {
		return invalid("its prefix is that of another coin")
	}
	return fmt.Errorf("%w: it is for %s, and this chain is %s", ErrOtherNetwork, network, params.Name)
}
