package rpc

import (
	"context"
	"net"
	"strings"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/retry"
	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"

	"github.com/assay-btc/assay/internal/telemetry"
)

func newClient(target, token string, more ...grpc.DialOption) (*grpc.ClientConn, error) {
	if token != "" {
		more = append(more, grpc.WithPerRPCCredentials(Bearer(token)))
	}
	return grpc.NewClient("passthrough:///"+target, append([]grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(MaxAnswer)),
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(4 * window),
		grpc.WithReadBufferSize(bufferSize), grpc.WithWriteBufferSize(bufferSize),
		grpc.WithStatsHandler(otelgrpc.NewClientHandler()),
	}, more...)...)
}

// Dial returns a connection to a server, with TLS unless that is on loopback
// and no authority is given. Every unary call is safe to repeat, and is tried
// up to tries times while the server is out of reach or over its rate.
func Dial(address, token string, files TLSFiles, tries uint) (*grpc.ClientConn, error) {
	options := []grpc.DialOption{
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingEvery, Timeout: pingEvery}),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff: backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: time.Second}, MinConnectTimeout: pingEvery / 2,
		}),
		grpc.WithChainUnaryInterceptor(
			retry.UnaryClientInterceptor(retry.WithMax(tries), retry.WithBackoff(retry.BackoffExponentialWithJitterBounded(50*time.Millisecond, 0.2, time.Second)),
				retry.WithRetriable(func(err error) bool {
					// The code of a rate limit is also that of a message that is too large.
					return status.Code(err) == codes.Unavailable || status.Code(err) == codes.ResourceExhausted && strings.Contains(err.Error(), "a second")
				})),
			telemetry.GRPCClient.UnaryClientInterceptor()),
		grpc.WithChainStreamInterceptor(telemetry.GRPCClient.StreamClientInterceptor()),
	}
	if files.CA != "" || !Loopback(address) {
		config, err := files.Client()
		if err != nil {
			return nil, err
		}
		options = append(options, grpc.WithTransportCredentials(credentials.NewTLS(config)))
	}
	return newClient(address, token, options...)
}

// DialPrivate returns a connection over something that only this user can open.
func DialPrivate(token string, open func(context.Context) (net.Conn, error)) (*grpc.ClientConn, error) {
	return newClient("assay", token, grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return open(ctx) }))
}

// Loop returns a connection to a server in this process, through all its
// middleware but no socket. The server must have its services.
func Loop(server *grpc.Server, token string) (*grpc.ClientConn, error) {
	listener := bufconn.Listen(bufferSize)
	go func() { _ = server.Serve(listener) }() // it ends when the server stops
	return DialPrivate(token, listener.DialContext)
}
