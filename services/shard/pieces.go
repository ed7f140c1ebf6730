package shard

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/assay-btc/assay/internal/table"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	messageBytes = 1 << 20
	// Fewer than lentBytes are copied, which is cheaper than waiting for them.
	lentBytes = 32 << 10
	// maxListBytes is the most that one table or shuffle file may take on a shard.
	maxListBytes = 4 << 30
)

var errMalformed = errors.New("the sizes of a list of pieces do not match its bytes, or pass the limit of 4 GiB")

// sender is either end of a stream.
type sender interface {
	Context() context.Context
	SendMsg(any) error
}

// sendList sends byte strings after their header, and is done with their memory
// when it returns, unless the stream has failed.
func sendList(stream sender, header *assayv1.Pieces, pieces [][]byte) error {
	for _, piece := range pieces {
		header.Sizes = append(header.Sizes, int64(len(piece)))
	}
	messages := cut(pieces)
	err, back, lent := stream.SendMsg(header), make(lender, len(messages)), 0
	for i := 0; i < len(messages) && err == nil; i++ {
		if m := (&assayv1.Pieces{Data: messages[i]}); len(m.Data) < lentBytes {
			err = stream.SendMsg(m)
		} else {
			err, lent = stream.SendMsg(lending{m, back}), lent+1
		}
	}
	for ; lent > 0 && err == nil; lent-- {
		select {
		case <-back:
		case <-stream.Context().Done():
			return io.EOF
		}
	}
	return err
}

// cut makes messages of pieces. Neighbours in memory, as they usually are, share one.
func cut(pieces [][]byte) (messages [][]byte) {
	for len(pieces) > 0 {
		run := pieces[0]
		for pieces = pieces[1:]; len(pieces) > 0 && follows(run, pieces[0]); pieces = pieces[1:] {
			run = run[:len(run)+len(pieces[0])]
		}
		messages = slices.AppendSeq(messages, slices.Chunk(run, messageBytes))
	}
	return messages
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
