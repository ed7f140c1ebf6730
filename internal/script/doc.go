// Package script tells what kind an output script is and who owns it.
//
// An owner is named by a key, which is stored and so never changes:
//
//	P2PKH, P2SH, P2WPKH     type byte, 20-byte hash
//	P2WSH, P2TR             type byte, 32-byte program
//	P2PK                    the key of the public key's P2PKH address
//	Anchor                  type byte, 4e 73
//	WitnessUnknown          type byte, version (1 to 16), program
//	Multisig, NonStandard   type byte, the whole script
//	NullData                no key: nobody owns it
//
// Types follow Bitcoin Core, except that every script that starts with
// OP_RETURN is NullData, whatever follows.
package script
