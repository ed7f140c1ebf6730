package sourcetest

import (
	"bytes"

	"github.com/btcsuite/btcd/btcec/v2"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/services/parser/source/undo"
)

// Payload encodes the outputs that each transaction of a block spends, as an
// undo record holds them. It marks none as a coinbase's.
func Payload(spent [][]undo.Prevout) []byte {
	var payload bytes.Buffer
	_ = wire.WriteVarInt(&payload, 0, uint64(len(spent))) // a buffer takes every write
	for _, prevouts := range spent {
		_ = wire.WriteVarInt(&payload, 0, uint64(len(prevouts)))
		for _, prevout := range prevouts {
			payload.Write(varint(2 * uint64(prevout.Height)))
			if prevout.Height > 0 {
				payload.WriteByte(0)
			}
			payload.Write(varint(compressAmount(uint64(prevout.Value))))
			payload.Write(compressScript(prevout.Script))
		}
	}
	return payload.Bytes()
}

func varint(n uint64) []byte {
	digits := []byte{byte(n & 0x7f)}
	for n > 0x7f {
		n = n>>7 - 1
		digits = append([]byte{byte(n) | 0x80}, digits...)
	}
	return digits
}

func compressAmount(value uint64) uint64 {
	if value == 0 {
		return 0
	}
	exponent := uint64(0)
	for ; value%10 == 0 && exponent < 9; exponent++ {
		value /= 10
	}
	if exponent < 9 {
		value = value/10*9 + value%10
	}
	return 1 + (value-1)*10 + exponent
}

func compressScript(script []byte) []byte {
	switch {
	case txscript.IsPayToPubKeyHash(script):
		return append([]byte{0}, script[3:23]...)
	case txscript.IsPayToScriptHash(script):
		return append([]byte{1}, script[2:22]...)
	case txscript.IsPayToPubKey(script) && script[1] < 4:
		return script[1:34]
	case txscript.IsPayToPubKey(script) && script[1] == 4:
		if _, err := btcec.ParsePubKey(script[1:66]); err == nil {
			return append([]byte{4 | script[65]&1}, script[2:34]...)
		}
	}
	return append(varint(uint64(len(script))+6), script...)
}
