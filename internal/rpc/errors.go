package rpc

import (
	"context"
	"errors"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
)

// kinds are the errors that callers tell apart, with the code that carries each.
var kinds = []struct {
	err  error
	code codes.Code
}{
	{context.Canceled, codes.Canceled},
	{context.DeadlineExceeded, codes.DeadlineExceeded},
	{table.ErrDamaged, codes.DataLoss},
	{shards.ErrNoSpace, codes.OutOfRange},
	{shards.ErrSealed, codes.Aborted},
	{catalog.ErrGone, codes.Aborted},
	{catalog.ErrNoJob, codes.NotFound},
}

// toStatus gives an error of a handler its code.
func toStatus(ctx context.Context, err error) error {
	if catalog.Unreachable(err) || errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return status.Error(codes.Unavailable, "NATS or Temporal did not answer; try again: "+err.Error())
	}
	for _, kind := range kinds {
		if errors.Is(err, kind.err) {
			return status.Error(kind.code, err.Error())
		}
	}
	return err
}

type remoteError struct {
	message string
	kind    error
}

func (e *remoteError) Error() string { return e.message }
func (e *remoteError) Unwrap() error { return e.kind }

// Cause turns the error of a call back into what the handler returned: its
// bare message, and its kind for errors.Is.
func Cause(err error) error {
	s, ok := status.FromError(err)
	if !ok || err == nil {
		return err
	}
	remote := &remoteError{s.Message(), err}
	for _, kind := range kinds {
		if kind.code == s.Code() {
			remote.kind = kind.err
			break
		}
	}
	return remote
}

// Message is an error's text without gRPC's wrapping.
func Message(err error) string {
	var inner interface {
		error
		GRPCStatus() *status.Status
	}
	if errors.As(err, &inner) {
		return strings.ReplaceAll(err.Error(), inner.Error(), inner.GRPCStatus().Message())
	}
	return err.Error()
}
