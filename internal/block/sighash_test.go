package block

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func filled(first byte, size int, last ...byte) []byte {
	return slices.Concat([]byte{first}, bytes.Repeat([]byte{0x11}, size-1-len(last)), last)
}

func der(hashType byte) []byte {
	return slices.Concat([]byte{0x30, 68, 2, 32}, filled(1, 32), []byte{2, 32}, filled(1, 32), []byte{hashType})
}

func schnorr(hashType ...byte) []byte { return append(filled(0x30, 64), hashType...) }

func push(items ...[]byte) (script []byte) {
	for _, item := range items {
		script = append(append(script, byte(len(item))), item...)
	}
	return script
}

// Each of these ends in what would be SINGLE|ANYONECANPAY on a signature.
var (
	publicKey = filled(4, 65, 0x83)
	control   = filled(0xc1, 65, 0x83)
	annex     = filled(0x50, 65, 0x83)
	script65  = filled(0x30, 65, 0x83)
	tapscript = append(push(filled(1, 32), filled(1, 29)), 0xac, 0x83)
)

func TestSighash(t *testing.T) {
	const seller = SighashSingle | SighashAnyoneCanPay
	nested := push(filled(0, 22))
	for name, c := range map[string]struct {
		scriptSig []byte
		witness   [][]byte
		want      Sighash
	}{
		"nothing":               {},
		"p2pk":                  {push(der(2)), nil, SighashNone},
		"p2pkh":                 {push(der(1), publicKey), nil, SighashAll},
		"hash type 0":           {push(der(0)), nil, SighashAll},
		"undefined bits":        {push(der(0xc3)), nil, seller},
		"padded signature":      {push(append(der(3), 0, 0x81)), nil, SighashAll | SighashAnyoneCanPay},
		"no hash type":          {push(der(1)[:70]), nil, 0},
		"pushdata":              {append([]byte{0x4c}, push(der(3))...), nil, SighashSingle},
		"broken push":           {append(push(der(1)), 0x4e, 0xff), nil, SighashAll},
		"p2sh multisig":         {push(nil, der(1), der(0x83), script65), nil, SighashAll | seller},
		"p2wpkh":                {nil, [][]byte{der(1), publicKey}, SighashAll},
		"nested p2wpkh":         {nested, [][]byte{der(0x83), publicKey}, seller},
		"p2wsh":                 {nil, [][]byte{nil, der(1), der(2), publicKey, script65}, SighashAll | SighashNone},
		"nested bare script":    {nested, [][]byte{script65}, 0},
		"key path":              {nil, [][]byte{schnorr()}, SighashAll},
		"key path with type":    {nil, [][]byte{schnorr(0x83)}, seller},
		"key path, bad type":    {nil, [][]byte{schnorr(0x80)}, 0},
		"key path like annex":   {nil, [][]byte{annex}, seller},
		"key path with annex":   {nil, [][]byte{schnorr(), annex}, SighashAll},
		"script path":           {nil, [][]byte{schnorr(), tapscript, control}, SighashAll},
		"script path and annex": {nil, [][]byte{nil, schnorr(2), tapscript, control, annex}, SighashNone},
		"script path, no args":  {nil, [][]byte{tapscript, control}, 0},
		"script checks nothing": {nil, [][]byte{schnorr(0x83), {0x75, 0x51}, control}, 0},
		"empty items":           {nil, [][]byte{nil, nil}, 0},
	} {
		tx := spend(1, c.witness...)
		tx.TxIn[0].SignatureScript = c.scriptSig
		coinbase := coinbaseTx()
		coinbase.TxIn[0].SignatureScript, coinbase.TxIn[0].Witness = c.scriptSig, c.witness

		var b Block
		require.NoError(t, b.Decode(serialize(t, coinbase, tx)), name)
		require.Equal(t, c.want, b.Inputs[1].Sighash, name)
		require.Zero(t, b.Inputs[0].Sighash, name)
	}
}

func TestSighashStrings(t *testing.T) {
	require.Empty(t, Sighash(0).Strings())
	require.Equal(t, []string{"ALL", "NONE"}, Sighash(3).Strings())
	require.Equal(t, []string{"SINGLE", "ANYONECANPAY"}, Sighash(12).Strings())
}
