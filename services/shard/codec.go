package shard

import (
	"encoding/binary"
	"errors"
	"io"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/assay-btc/assay/internal/table"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// appending receives a Pieces message that has only data, onto the end of the
// data that is there.
type appending struct{ *assayv1.Pieces }

// lending sends a Pieces message that has only data, straight from the caller's
// memory. gRPC writes it out later, and then gives it back.
type lending struct {
	*assayv1.Pieces
	back lender
}

// lender is a mem.BufferPool that only hears of buffers coming back.
type lender chan struct{}

func (l lender) Put(*[]byte)          { l <- struct{}{} }
func (lender) Get(length int) *[]byte { return new(make([]byte, length)) }

// Codec is gRPC's own, with the same bytes on the wire, but for appending and
// lending. A scan moves gigabytes this way, which the usual path would copy three
// times more and leave to the garbage collector.
var Codec encoding.CodecV2 = codec{encoding.GetCodecV2(proto.Name)}

type codec struct{ encoding.CodecV2 }

func (c codec) Marshal(v any) (mem.BufferSlice, error) {
	lent, ok := v.(lending)
	if !ok {
		return c.CodecV2.Marshal(v)
	}
	data := lent.Data
	prefix := protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.BytesType), uint64(len(data)))
	return mem.BufferSlice{mem.SliceBuffer(prefix), mem.NewBuffer(&data, lent.back)}, nil
}

func (c codec) Unmarshal(wire mem.BufferSlice, v any) error {
	into, ok := v.(appending)
	if !ok {
		return c.CodecV2.Unmarshal(wire, v)
	}
	r := wire.Reader()
	defer r.Close()
	tag, _ := r.ReadByte()
	size, err := binary.ReadUvarint(r)
	if err != nil || uint64(tag) != protowire.EncodeTag(1, protowire.BytesType) || size != uint64(r.Remaining()) {
		return errors.New("a message that should hold only data holds something else")
	}
	at := len(into.Data)
	into.Data = table.Grow(into.Data, int(size))[:at+int(size)]
	_, err = io.ReadFull(r, into.Data[at:])
	return err
}
