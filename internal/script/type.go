package script

// Type is the kind of an output script. Its numbers are stored.
type Type uint8

// The script types. Unknown stands for a spent output that is not at hand.
const (
	Unknown Type = iota
	P2PKH
	P2SH
	P2WPKH
	P2WSH
	P2TR
	P2PK
	Multisig
	NullData
	Anchor
	WitnessUnknown
	NonStandard
)

var typeNames = [...]string{
	Unknown:        "unknown",
	P2PKH:          "p2pkh",
	P2SH:           "p2sh",
	P2WPKH:         "p2wpkh",
	P2WSH:          "p2wsh",
	P2TR:           "p2tr",
	P2PK:           "p2pk",
	Multisig:       "multisig",
	NullData:       "op_return",
	Anchor:         "anchor",
	WitnessUnknown: "witness_unknown",
	NonStandard:    "nonstandard",
}

// String returns the name that users see.
func (t Type) String() string {
	if int(t) >= len(typeNames) {
		t = Unknown
	}
	return typeNames[t]
}

// HasAddress reports whether the owner of such an output has an address. That
// of a P2PK output is its public key's P2PKH address.
func (t Type) HasAddress() bool {
	switch t {
	case P2PKH, P2SH, P2WPKH, P2WSH, P2TR, P2PK, Anchor, WitnessUnknown:
		return true
	default:
		return false
	}
}
