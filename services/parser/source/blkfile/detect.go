package blkfile

import (
	"bytes"

	"github.com/btcsuite/btcd/chaincfg/v2"

	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/services/parser/source/header"
)

// detectSpan is enough to pass one damaged block and reach the next header.
const detectSpan = header.MaxBlockSize + wideWindow

// Leading returns the network of the record that starts the file, or nil. An
// unknown magic is a custom signet's if its block has signet's proof of work and
// genesis, or a target too easy for the other public networks, or if hint, which
// may be nil, is a signet.
func (f *File) Leading(hint *chaincfg.Params) (*chaincfg.Params, error) {
	data, err := f.Peek(0, FrameSize+header.Size)
	if err != nil || len(data) < FrameSize+header.Size {
		return nil, err
	}
	if params := recordNetwork(data, hint); params != nil {
		return params, nil
	}
	h, signet := header.Parse(data[FrameSize:]), &chaincfg.SigNetParams
	if network.ByMagic(network.Magic(data)) != nil || !network.Proves(signet, &h.Hash, h.Bits) {
		return nil, nil
	}
	if h.Parent == *signet.GenesisHash || !network.Proves(&chaincfg.MainNetParams, &h.Hash, h.Bits) ||
		hint != nil && *hint.GenesisHash == *signet.GenesisHash {
		return network.Signet(network.Magic(data)), nil
	}
	return nil, nil
}

// Detect is Leading for a file that may start with damage.
func (f *File) Detect(hint *chaincfg.Params) (*chaincfg.Params, error) {
	if params, err := f.Leading(hint); params != nil || err != nil {
		return params, err
	}
	data, err := f.Read(nil, 0, int(min(f.Size, detectSpan)))
	for ; len(data) >= FrameSize+header.Size; data = data[1:] {
		if params := recordNetwork(data, hint); params != nil {
			return params, nil
		}
	}
	return nil, err
}

func recordNetwork(data []byte, hint *chaincfg.Params) *chaincfg.Params {
	params := network.ByMagic(network.Magic(data))
	if params == nil && hint != nil && network.MagicOf(hint) == network.Magic(data) {
		params = hint
	}
	if params == nil {
		return nil
	}
	if h := header.Parse(data[FrameSize:]); !network.Proves(params, &h.Hash, h.Bits) {
		return nil
	}
	return params
}

// GuessKey returns the XOR key of a file that starts with a genesis block, whose
// parent hash of zeros lays the key bare.
func (f *File) GuessKey() (key [keySize]byte, ok bool) {
	const inParent = 2 * keySize
	data, err := f.Read(nil, 0, FrameSize+header.Size)
	if err != nil || len(data) < FrameSize+header.Size {
		return key, false
	}
	f.key.Apply(data, 0)
	key = [keySize]byte(data[inParent:])
	NewKey(key).Apply(data, 0)
	return key, network.ByGenesis(header.Parse(data[FrameSize:]).Hash) != nil
}

// Unwritten reports whether the file starts as Core leaves one that it has only reserved.
func (f *File) Unwritten() bool {
	data, err := f.Read(nil, 0, smallRecord)
	f.key.Apply(data, 0)
	return err == nil && bytes.Equal(data, zeros[:len(data)])
}
