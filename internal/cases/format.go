package cases

import (
	"fmt"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	// Format numbers the layout of a stored case.
	Format = 1
	// maxStored keeps a case within one message of a NATS server with its default settings.
	maxStored = 1_000_000
)

func encode(c *assayv1.Case) ([]byte, error) {
	drawing, err := proto.Marshal(c.GetDrawing())
	if err != nil {
		return nil, err
	}
	rest := proto.CloneOf(c)
	rest.Drawing, rest.Changes = nil, nil
	value, err := proto.Marshal(&assayv1.StoredCase{Format: Format, Case: rest, Drawing: zstd.EncodeTo(nil, drawing)})
	if len(value) > maxStored {
		return nil, status.Errorf(codes.OutOfRange, "a case may take %d bytes when stored, and this one takes %d; undo some steps, fold the drawing, or set a least amount", maxStored, len(value))
	}
	return value, err
}

func decode(value []byte, withDrawing bool) (*assayv1.Case, error) {
	stored := new(assayv1.StoredCase)
	err := proto.Unmarshal(value, stored)
	if stored.GetFormat() > Format {
		return nil, status.Errorf(codes.FailedPrecondition, "a case has format %d, and this Assay reads up to %d; upgrade Assay", stored.GetFormat(), Format)
	}
	if err != nil || stored.GetCase() == nil {
		return nil, status.Error(codes.Internal, "a stored case is damaged; restore it from a backup")
	}
	if !withDrawing {
		return stored.Case, nil
	}
	drawing, err := zstd.DecodeTo(nil, stored.GetDrawing())
	if err != nil {
		return nil, fmt.Errorf("read the drawing of %s: %w", stored.Case.GetId(), err)
	}
	stored.Case.Drawing = new(assayv1.Drawing)
	return stored.Case, proto.Unmarshal(drawing, stored.Case.Drawing)
}
