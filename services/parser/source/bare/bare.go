// Package bare reads files that hold one block and no frame, as raw bytes or as hex text.
package bare

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/services/parser/source/header"
)

// maxFileSize has room for the largest block as spaced hex in UTF-16.
const maxFileSize = 32 << 20

// Inspect returns the header and size of the block in a file. It fails with an
// *fs.PathError if the file cannot be read; any other error says why it is no block.
func Inspect(path string) (header.Header, uint32, error) {
	raw, size, err := Read(nil, path, header.Size)
	if err != nil {
		return header.Header{}, 0, err
	}
	h, regtest := header.Parse(raw), &chaincfg.RegressionNetParams
	if network.ByMagic(network.Magic(raw)) != nil {
		return h, 0, errors.New("it is a blk file, which must be named blk*.dat or scanned by itself")
	}
	if !network.Proves(regtest, &h.Hash, h.Bits) {
		return h, 0, errors.New("its header has no valid proof of work")
	}
	// Other bytes meet so easy a target by chance, but hardly with regtest's own bits.
	if h.Bits != regtest.PowLimitBits && !network.Proves(&chaincfg.SigNetParams, &h.Hash, h.Bits) {
		if raw, _, err = Read(raw, path, size); err == nil {
			err = new(block.Block).Decode(raw)
		}
	}
	return h, uint32(size), err
}

// Read returns the first n bytes of a file's block, or all if it is shorter,
// and the block's size. It uses buf if that has room.
func Read(buf []byte, path string, n int) (raw []byte, size int, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	if info.Size() > maxFileSize {
		return nil, 0, fmt.Errorf("%d bytes are too many for a block", info.Size())
	}
	size = int(info.Size())
	if raw, err = readUpTo(file, buf[:0], min(size, max(n, header.Size))); err != nil {
		return nil, 0, err
	}
	if startsAsText(raw) {
		if raw, err = readUpTo(file, raw, size); err != nil {
			return nil, 0, err
		}
		if raw, err = hex.AppendDecode(raw[:0], digits(raw)); err != nil {
			return nil, 0, fmt.Errorf("it is text, but not only pairs of hex digits (%w)", err)
		}
		size = len(raw)
	}
	if size <= header.Size || size > header.MaxBlockSize {
		return nil, 0, fmt.Errorf("no block has %d bytes", size)
	}
	return raw[:min(n, size)], size, nil
}

func readUpTo(file *os.File, have []byte, n int) ([]byte, error) {
	data := slices.Grow(have, n-len(have))[:n]
	_, err := io.ReadFull(file, data[len(have):])
	return data, err
}

// startsAsText looks at one header's length, in which a raw block has bytes that are not text.
func startsAsText(data []byte) bool {
	return !slices.ContainsFunc(digits(data[:min(len(data), header.Size)]), func(c byte) bool { return c < ' ' || c > '~' })
}

// digits returns a copy of text without its byte order mark and white space.
func digits(text []byte) []byte {
	plain, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), text) // bad text is replaced, not refused
	return slices.DeleteFunc(plain, func(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' })
}
