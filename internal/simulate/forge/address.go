package forge

import (
	"github.com/btcsuite/btcd/address/v2"
	"github.com/btcsuite/btcd/address/v2/base58"
	"github.com/btcsuite/btcd/address/v2/bech32"
	"github.com/btcsuite/btcd/btcec/v2"
	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/txscript/v2"

	"github.com/assay-btc/assay/internal/simulate/draw"
)

// Kind is an output script's form together with the way it is spent. The
// numbers are stored in the owners file.
type Kind uint8

// The kinds of script.
const (
	P2PKH Kind = iota
	P2SHWitness
	P2SHMultisig
	P2WPKH
	P2WSH
	P2TR
	P2PK
	P2PKUncompressed
	HashOfP2PK // P2PKH to the key that the same number has as P2PK
	Anchor
	FutureWitness
	Multisig
	NonStandard
	OpReturn
	Genesis
	kinds
)

var kindNames = [kinds]string{
	"p2pkh", "p2sh", "p2sh", "p2wpkh", "p2wsh", "p2tr", "p2pk", "p2pk", "p2pkh",
	"anchor", "witness_unknown", "multisig", "nonstandard", "op_return", "p2pk",
}

// String names the script type that a reader of the chain sees.
func (k Kind) String() string { return kindNames[k] }

// Valid reports whether k is one of the kinds.
func (k Kind) Valid() bool { return k < kinds }

// Printable reports whether scripts of this kind have an address.
func (k Kind) Printable() bool { return k != Multisig && k != NonStandard && k != OpReturn }

// Address is a 28-bit number and a kind. With the chain's seed they give the
// script, so that no script is ever kept. Numbers start at 1.
type Address uint32

// NewAddress returns the address with that number and kind.
func NewAddress(number uint32, k Kind) Address { return Address(number<<4 | uint32(k)) }

// Kind returns the address's kind.
func (a Address) Kind() Kind { return Kind(a & 15) }

// Number returns the address's number.
func (a Address) Number() uint32 { return uint32(a >> 4) }

var regtest = &chaincfg.RegressionNetParams

// AppendScript adds the address's output script to b. Different numbers give
// different scripts, apart from the one Anchor script.
func (a Address) AppendScript(b []byte, seed uint64) []byte {
	r := draw.New(seed, uint64(a.Number()))
	switch a.Kind() {
	case P2PKH:
		b = r.Append(append(b, txscript.OP_DUP, txscript.OP_HASH160, 20), 20)
		return append(b, txscript.OP_EQUALVERIFY, txscript.OP_CHECKSIG)
	case HashOfP2PK:
		b = append(append(b, txscript.OP_DUP, txscript.OP_HASH160, 20), address.Hash160(curvePoint(r).SerializeCompressed())...)
		return append(b, txscript.OP_EQUALVERIFY, txscript.OP_CHECKSIG)
	case P2SHWitness, P2SHMultisig:
		return append(r.Append(append(b, txscript.OP_HASH160, 20), 20), txscript.OP_EQUAL)
	case P2WPKH:
		return r.Append(append(b, txscript.OP_0, 20), 20)
	case P2WSH:
		return r.Append(append(b, txscript.OP_0, 32), 32)
	case P2TR:
		return r.Append(append(b, txscript.OP_1, 32), 32)
	case P2PK:
		return append(append(append(b, 33), curvePoint(r).SerializeCompressed()...), txscript.OP_CHECKSIG)
	case P2PKUncompressed:
		return append(append(append(b, 65), curvePoint(r).SerializeUncompressed()...), txscript.OP_CHECKSIG)
	case Anchor:
		return append(b, txscript.OP_1, 2, 0x4e, 0x73)
	case FutureWitness:
		return r.Append(append(b, txscript.OP_2+byte(a.Number()%15), 32), 32)
	case Multisig:
		b = pushKey(pushKey(append(b, txscript.OP_1), &r), &r)
		return append(b, txscript.OP_2, txscript.OP_CHECKMULTISIG)
	case NonStandard:
		return append(r.Append(append(b, 20), 20), txscript.OP_DROP, txscript.OP_NOP)
	case OpReturn:
		n := draw.From(&r, 8, 20, 32, 46, 75)
		return r.Append(append(b, txscript.OP_RETURN, byte(n)), n)
	default:
		return append(b, regtest.GenesisBlock.Transactions[0].TxOut[0].PkScript...)
	}
}

// curvePoint draws a real public key: Core's undo files shorten only those.
func curvePoint(r draw.Source) *btcec.PublicKey {
	for {
		if key, err := btcec.ParsePubKey(pushKey(nil, &r)[1:]); err == nil {
			return key
		}
	}
}

// Text returns the regtest address, or "" if there is none. A bare key has the
// address of its hash.
func (a Address) Text(seed uint64) string {
	s := a.AppendScript(nil, seed)
	switch a.Kind() {
	case P2PKH, HashOfP2PK:
		return base58.CheckEncode(s[3:23], regtest.PubKeyHashAddrID)
	case P2PK, P2PKUncompressed, Genesis:
		return base58.CheckEncode(address.Hash160(s[1:len(s)-1]), regtest.PubKeyHashAddrID)
	case P2SHWitness, P2SHMultisig:
		return base58.CheckEncode(s[2:22], regtest.ScriptHashAddrID)
	case P2WPKH, P2WSH:
		return witnessText(bech32.Encode, 0, s[2:])
	case P2TR, Anchor, FutureWitness:
		return witnessText(bech32.EncodeM, s[0]-txscript.OP_1+1, s[2:])
	default:
		return ""
	}
}

func witnessText(encode func(string, []byte) (string, error), version byte, program []byte) string {
	// Neither call can fail: the widths are legal and every group has five bits.
	groups, _ := bech32.ConvertBits(program, 8, 5, true)
	text, _ := encode(regtest.Bech32HRPSegwit, append([]byte{version}, groups...))
	return text
}
