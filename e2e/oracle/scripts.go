package oracle

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/btcsuite/btcd/address/v2"
	"github.com/btcsuite/btcd/address/v2/bech32"
	"github.com/btcsuite/btcd/btcec/v2/ecdsa"
	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"
)

// Describe gives an output script's type, and its address if it has one.
func Describe(script []byte, params *chaincfg.Params) (kind, text string) {
	if len(script) > 0 && script[0] == txscript.OP_RETURN {
		return "op_return", ""
	}
	if version, program, err := txscript.ExtractWitnessProgramInfo(script); err == nil {
		return describeWitness(version, program, params)
	}
	switch txscript.GetScriptClass(script) {
	case txscript.PubKeyTy:
		return "p2pk", must(address.NewAddressPubKeyHash(address.Hash160(script[1:len(script)-1]), params)).String()
	case txscript.PubKeyHashTy:
		return "p2pkh", must(address.NewAddressPubKeyHash(script[3:23], params)).String()
	case txscript.ScriptHashTy:
		return "p2sh", must(address.NewAddressScriptHashFromHash(script[2:22], params)).String()
	case txscript.MultiSigTy:
		return "multisig", ""
	default:
		return "nonstandard", ""
	}
}

func describeWitness(version int, program []byte, params *chaincfg.Params) (kind, text string) {
	encode, kind := bech32.EncodeM, "witness_unknown"
	switch {
	case version == 0 && len(program) == 20:
		encode, kind = bech32.Encode, "p2wpkh"
	case version == 0 && len(program) == 32:
		encode, kind = bech32.Encode, "p2wsh"
	case version == 0:
		return "nonstandard", ""
	case version == 1 && len(program) == 32:
		kind = "p2tr"
	case version == 1 && string(program) == "\x4e\x73":
		kind = "anchor"
	}
	return kind, must(encode(params.Bech32HRPSegwit, append([]byte{byte(version)}, must(bech32.ConvertBits(program, 8, 5, true))...)))
}

// scriptName stands for an owner that has no address.
func scriptName(script []byte) string { return fmt.Sprintf("script:%x", sha256.Sum256(script)) }

// anyoneCanPay reports whether a signature of an input has that flag.
func anyoneCanPay(in *wire.TxIn, kind string) bool {
	flagged := func(sig []byte) bool { return sig[len(sig)-1]&byte(txscript.SigHashAnyOneCanPay) != 0 }
	if kind == "p2tr" {
		stack := in.Witness
		if len(stack) > 1 { // a script and its control block
			stack = stack[:len(stack)-2]
		}
		return slices.ContainsFunc(stack, func(sig []byte) bool { return len(sig) == 65 && flagged(sig) })
	}
	pushes, _ := txscript.PushedData(in.SignatureScript) // what does not parse has no signature
	return slices.ContainsFunc(append(pushes, in.Witness...), func(sig []byte) bool {
		_, err := ecdsa.ParseSignature(sig)
		return err == nil && flagged(sig)
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
