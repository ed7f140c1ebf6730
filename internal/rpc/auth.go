package rpc

import (
	"context"
	"crypto/sha256"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Caller is who a token belongs to.
type Caller struct{ Name string }

// Tokens maps the SHA-256 of each token to its caller, so that the time a
// look-up takes says nothing about a token.
type Tokens map[[sha256.Size]byte]Caller

// Add admits a token.
func (t Tokens) Add(token string, c Caller) { t[sha256.Sum256([]byte(token))] = c }

type callerKey struct{}

// CallerOf returns who made a call.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}

func (t Tokens) authenticate(ctx context.Context) (context.Context, error) {
	token, err := auth.AuthFromMD(ctx, "bearer")
	caller, ok := t[sha256.Sum256([]byte(token))]
	if err != nil || !ok {
		return nil, status.Error(codes.Unauthenticated, "the token is missing or unknown")
	}
	return context.WithValue(ctx, callerKey{}, caller), nil
}

// Bearer presents a token with every call.
type Bearer string

// GetRequestMetadata implements credentials.PerRPCCredentials.
func (b Bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

// RequireTransportSecurity leaves the choice of transport to whoever dials.
func (Bearer) RequireTransportSecurity() bool { return false }
