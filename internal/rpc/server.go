// Package rpc makes the gRPC servers and clients of every service, so that all
// have the same authentication, limits, logs, metrics and error codes.
package rpc

import (
	"context"
	"log/slog"
	"path"
	"runtime/debug"
	"strings"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/logging"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/recovery"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/validator"
	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"

	"github.com/assay-btc/assay/internal/telemetry"
)

const (
	// MaxRequest is the largest message that a server takes.
	MaxRequest = 32 << 20
	// MaxAnswer is the largest that a client takes.
	MaxAnswer = 512 << 20

	// Large windows and buffers let bulk data move in few system calls. A larger
	// buffer would not stay in the processor's cache between its two copies.
	window     = 8 << 20
	bufferSize = 128 << 10
	pingEvery  = 10 * time.Second
)

// Config says whom a server admits, and where it reports.
type Config struct {
	Tokens Tokens
	Log    *slog.Logger
	// Audit, if set, gets a line for each call of the public API.
	Audit *Audit
	// Private says that only commands on the data folder call. They report their
	// own errors, and must not wait for the reader of this process's log.
	Private bool
	// RateLimit is requests a second for each person's token; 0 for no limit.
	RateLimit int
	// Guard, if set, may refuse a call that is authorised.
	Guard func(ctx context.Context, method string) error
}

func authorization(ctx context.Context) string {
	return strings.Join(metadata.ValueFromIncomingContext(ctx, "authorization"), " ")
}

func (c *Config) admit(ctx context.Context) (context.Context, error) {
	method, _ := grpc.Method(ctx)
	caller, err := c.Tokens.Authenticate(authorization(ctx))
	if err == nil {
		err = authorize(caller, method)
	}
	if err == nil && c.Guard != nil {
		err = c.Guard(ctx, method)
	}
	return context.WithValue(ctx, callerKey{}, caller), err
}

// screen refuses a stranger before any of the request is read.
func (c *Config) screen(ctx context.Context, info *tap.Info) (context.Context, error) {
	_, err := c.Tokens.Authenticate(strings.Join(info.Header.Get("authorization"), " "))
	if err != nil {
		Stranger(c.Log, c.Audit, peerOf(ctx), path.Base(info.FullMethodName))
	}
	return ctx, err
}

// NewServer returns a server with no services yet.
func NewServer(c Config, more ...grpc.ServerOption) *grpc.Server {
	log := logging.LoggerFunc(func(ctx context.Context, level logging.Level, message string, fields ...any) {
		c.Log.Log(ctx, slog.Level(level), message, fields...)
	})
	logged := []logging.Option{logging.WithLogOnEvents(logging.FinishCall), logging.WithLevels(func(code codes.Code) logging.Level {
		if code == codes.OK || c.Private {
			return logging.LevelDebug
		}
		return logging.DefaultServerCodeToLevel(code)
	})}
	recovered := recovery.WithRecoveryHandler(func(p any) error {
		c.Log.Error("panic", "value", p, "stack", string(debug.Stack()))
		return status.Errorf(codes.Internal, "a fault in Assay; please report it: %v", p)
	})
	return grpc.NewServer(append(more,
		grpc.WaitForHandlers(true), grpc.MaxRecvMsgSize(MaxRequest), grpc.MaxConcurrentStreams(1024), grpc.ConnectionTimeout(pingEvery),
		grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(4*window), grpc.ReadBufferSize(bufferSize), grpc.WriteBufferSize(bufferSize),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: pingEvery / 2}),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 6 * pingEvery}),
		grpc.InTapHandle(c.screen), grpc.StatsHandler(otelgrpc.NewServerHandler()),
		grpc.ChainUnaryInterceptor(
			telemetry.GRPCServer.UnaryServerInterceptor(),
			logging.UnaryServerInterceptor(log, logged...),
			c.audit,
			recovery.UnaryServerInterceptor(recovered),
			auth.UnaryServerInterceptor(c.admit),
			newLimiter(c.Tokens, c.RateLimit).intercept,
			validator.UnaryServerInterceptor(),
			func(ctx context.Context, req any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
				answer, err := handle(ctx, req)
				return answer, toStatus(ctx, err)
			}),
		grpc.ChainStreamInterceptor(
			telemetry.GRPCServer.StreamServerInterceptor(),
			logging.StreamServerInterceptor(log, logged...),
			recovery.StreamServerInterceptor(recovered),
			auth.StreamServerInterceptor(c.admit),
			func(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
				return toStatus(stream.Context(), handle(server, stream))
			}))...)
}

// Stop lets calls in flight finish, for up to grace.
func Stop(server *grpc.Server, grace time.Duration) {
	timer := time.AfterFunc(grace, server.Stop)
	defer timer.Stop()
	server.GracefulStop()
}
