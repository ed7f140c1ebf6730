package nonces

import (
	"context"
	"encoding/binary"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// Nonce has its bytes in stored order, the first as the highest.
type Nonce uint32

const (
	digits, values = 8, 16
	// The sets' digits count from 0.
	pDigit, zDigit = 0, 6
)

func (n Nonce) digit(i int) int { return int(n >> (4 * (digits - 1 - i)) & 15) }

// P reports whether the first digit is 0 to 3.
func (n Nonce) P() bool { return n.digit(pDigit) <= 3 }

// Z reports whether the last digit but one is 0.
func (n Nonce) Z() bool { return n.digit(zDigit) == 0 }

// Headers is what a study needs of consecutive blocks.
type Headers struct {
	// From is the first one's height, or -1 if that is unknown.
	From   int64
	Nonces []Nonce
	Times  []int64
	Hashes []chainhash.Hash
	// Blocks is nil for a file.
	Blocks []schema.Block
}

func (h *Headers) add(header []byte, hash chainhash.Hash) {
	h.Nonces = append(h.Nonces, Nonce(binary.BigEndian.Uint32(header[schema.HeaderSize-4:])))
	h.Times, h.Hashes = append(h.Times, schema.HeaderTime(header)), append(h.Hashes, hash)
}

func (h *Headers) height(i int) *int64 {
	if h.From < 0 {
		return nil
	}
	return new(h.From + int64(i))
}

// Stored reads the headers of a graph's blocks.
func Stored(ctx context.Context, v *graph.View, from, to int64) (*Headers, error) {
	const batch = 20_000
	h := &Headers{From: from}
	for ; from <= to; from += batch {
		c, err := v.Window(ctx, from, min(to, from+batch-1), schema.Blocks.Name)
		if err != nil {
			return nil, err
		}
		h.Blocks = append(h.Blocks, c.Blocks.Rows...)
		for i := range c.Blocks.Rows {
			h.add(c.Blocks.Blob(i), c.Blocks.Rows[i].Hash.Chain())
		}
	}
	return h, nil
}
