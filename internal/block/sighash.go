package block

import (
	"github.com/btcsuite/btcd/txscript/v2"

	"github.com/assay-btc/assay/internal/script"
)

// Sighash is the set of flags that an input's signatures carry, and 0 if none
// was found. Signatures are known by their form alone, without the spent
// output, and are not verified. Its bits are stored.
type Sighash uint8

// The flags. Taproot's default counts as SighashAll.
const (
	SighashAll Sighash = 1 << iota
	SighashNone
	SighashSingle
	SighashAnyoneCanPay
)

// Strings names the flags in the set, as Bitcoin Core writes them.
func (s Sighash) Strings() []string {
	var names []string
	for bit, name := range [...]string{"ALL", "NONE", "SINGLE", "ANYONECANPAY"} {
		if s&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// sighashOf reads a hash type as consensus does: whatever is neither NONE nor
// SINGLE signs all outputs.
func sighashOf(hashType byte) Sighash {
	s := SighashAll
	switch txscript.SigHashType(hashType & 0x1f) {
	case txscript.SigHashNone:
		s = SighashNone
	case txscript.SigHashSingle:
		s = SighashSingle
	default:
	}
	if txscript.SigHashType(hashType)&txscript.SigHashAnyOneCanPay != 0 {
		s |= SighashAnyoneCanPay
	}
	return s
}

func scriptSighash(scriptSig []byte) (found Sighash) {
	for len(scriptSig) > 0 {
		_, data, rest, _ := script.CutOp(scriptSig)
		found |= derSighash(data)
		scriptSig = rest
	}
	return found
}

// derSighash matches 30 length 02 length R 02 length S ... hash type. It allows
// the padding and the wrong outer lengths of signatures from before BIP 66.
func derSighash(sig []byte) Sighash {
	const sequenceTag, integerTag, minSize = 0x30, 0x02, 9
	if len(sig) < minSize || sig[0] != sequenceTag || sig[2] != integerTag {
		return 0
	}
	s := 4 + int(sig[3])
	if s+2 >= len(sig) || sig[s] != integerTag || s+2+int(sig[s+1]) >= len(sig) {
		return 0
	}
	return sighashOf(sig[len(sig)-1])
}

func schnorrSighash(sig []byte) Sighash {
	const size = 64
	switch len(sig) {
	case size:
		return SighashAll
	case size + 1:
		base := txscript.SigHashType(sig[size]) &^ txscript.SigHashAnyOneCanPay
		if base >= txscript.SigHashAll && base <= txscript.SigHashSingle {
			return sighashOf(sig[size])
		}
	}
	return 0
}
