package shard

import (
	"errors"
	"io"
	"slices"

	"github.com/assay-btc/assay/internal/table"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	// messageBytes with its framing fits the largest of gRPC's pooled buffers.
	messageBytes = 1<<20 - 64
	// maxListBytes is the most that one table or shuffle file may take on a shard.
	maxListBytes = 4 << 30
)

var errMalformed = errors.New("the sizes of a list of pieces do not match its bytes, or pass the limit of 4 GiB")

// sendList sends byte strings after their header. Neighbours in memory, as
// they usually are, share a message.
func sendList(send func(*assayv1.Pieces) error, header *assayv1.Pieces, pieces [][]byte) error {
	for _, piece := range pieces {
		header.Sizes = append(header.Sizes, int64(len(piece)))
	}
	if err := send(header); err != nil {
		return err
	}
	for len(pieces) > 0 {
		run := pieces[0]
		for pieces = pieces[1:]; len(pieces) > 0 && follows(run, pieces[0]); pieces = pieces[1:] {
			run = run[:len(run)+len(pieces[0])]
		}
		for data := range slices.Chunk(run, messageBytes) {
			if err := send(&assayv1.Pieces{Data: data}); err != nil {
				return err
			}
		}
	}
	return nil
}

func follows(a, b []byte) bool {
	return len(b) == 0 || cap(a)-len(a) >= len(b) && &a[:len(a)+1][len(a)] == &b[0]
}

// receiveList appends to buf the bytes that sendList sent.
func receiveList(receive func(any) error, buf []byte) (*assayv1.Pieces, []byte, error) {
	header := new(assayv1.Pieces)
	if err := receive(header); err != nil {
		return nil, buf, err
	}
	var total int64
	for _, size := range header.GetSizes() {
		if total += size; size < 0 || size > maxListBytes || total > maxListBytes {
			return nil, buf, errMalformed
		}
	}
	end := len(buf) + int(total)
	into := &assayv1.Pieces{Data: table.Grow(buf, int(total))}
	for len(into.Data) <= end {
		if err := receive(appending{into}); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, buf, err
		}
	}
	if len(into.Data) != end {
		return nil, buf, errMalformed
	}
	return header, into.Data, nil
}

func split(buf []byte, sizes []int64) [][]byte {
	pieces := make([][]byte, len(sizes))
	for i, size := range sizes {
		pieces[i], buf = buf[:size], buf[size:]
	}
	return pieces
}
