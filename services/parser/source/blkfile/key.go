package blkfile

import (
	"bytes"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// KeyName is the file that holds a folder's key.
const KeyName = "xor.dat"

const (
	keySize    = 8
	streamSize = 4096
)

// Key is the XOR key of a folder. The zero Key changes nothing.
type Key struct {
	stream []byte // the key repeated, long enough to start at any of its bytes
}

// NewKey returns the key with these bytes.
func NewKey(key [keySize]byte) Key {
	if key == [keySize]byte{} {
		return Key{}
	}
	return Key{bytes.Repeat(key[:], streamSize/keySize+1)}
}

// LoadKey reads a folder's xor.dat. Without that file, the key is zero.
func LoadKey(dir string) (Key, error) {
	path := filepath.Join(dir, KeyName)
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Key{}, nil
	}
	if err != nil {
		return Key{}, err
	}
	var key []byte
	if info.Size() == keySize {
		if key, err = os.ReadFile(path); err != nil {
			return Key{}, err
		}
	}
	if len(key) != keySize {
		return Key{}, fmt.Errorf("%s has %d bytes, but a key has %d", path, info.Size(), keySize)
	}
	return NewKey([keySize]byte(key)), nil
}

// Apply adds or removes the XOR on bytes that lie at offset in their file.
func (k Key) Apply(data []byte, offset int64) {
	if k.stream == nil {
		return
	}
	stream := k.stream[offset%keySize:][:streamSize]
	for len(data) > 0 {
		data = data[subtle.XORBytes(data, data, stream):]
	}
}
