// Package rpc makes the gRPC servers and clients of every service, so that all
// have the same authentication, limits and error codes.
package rpc

import (
	"context"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/recovery"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/validator"
	"google.golang.org/grpc"
)

// MaxAnswer is the largest message that a client takes.
const MaxAnswer = 512 << 20

// NewServer returns a server that admits only these tokens.
func NewServer(tokens Tokens) *grpc.Server {
	return grpc.NewServer(grpc.WaitForHandlers(true), grpc.ChainUnaryInterceptor(
		recovery.UnaryServerInterceptor(),
		auth.UnaryServerInterceptor(tokens.authenticate),
		validator.UnaryServerInterceptor(),
		func(ctx context.Context, req any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
			answer, err := handle(ctx, req)
			return answer, toStatus(err)
		}))
}
