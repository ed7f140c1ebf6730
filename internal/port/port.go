// Package port serves a process's one port: gRPC, and over HTTP/1.1 its health,
// its metrics and whatever routes the role adds. Every route needs a token,
// but the web app asks for its own.
package port

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/soheilhy/cmux"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health/grpc_health_v1"

	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/telemetry"
)

const (
	headerTimeout = 10 * time.Second
	checkTimeout  = 3 * time.Second
	stopGrace     = 5 * time.Second
)

// Port is what a process serves.
type Port struct {
	GRPC   *grpc.Server
	Tokens rpc.Tokens
	Log    *slog.Logger
	Audit  *rpc.Audit
	// Ready says why the process cannot do its work, or returns nil.
	Ready   func(context.Context) error
	Metrics []prometheus.Collector
	// API, if set, serves /v1/. It passes each request on to GRPC, which checks its role.
	API http.Handler
	// Web, if set, serves every other path, and signs people in itself.
	Web http.Handler
}

// AddHealth registers gRPC's health service, before the server starts.
func (p *Port) AddHealth() { grpc_health_v1.RegisterHealthServer(p.GRPC, health{port: p}) }

type health struct {
	grpc_health_v1.UnimplementedHealthServer
	port *Port
}

func (h health) Check(ctx context.Context, _ *grpc_health_v1.HealthCheckRequest) (*grpc_health_v1.HealthCheckResponse, error) {
	state := grpc_health_v1.HealthCheckResponse_NOT_SERVING
	if h.port.ready(ctx) == nil {
		state = grpc_health_v1.HealthCheckResponse_SERVING
	}
	return &grpc_health_v1.HealthCheckResponse{Status: state}, nil
}

func (p *Port) ready(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	return p.Ready(ctx)
}

// Serve serves until stop, which lets calls in flight finish.
func (p *Port) Serve(listener net.Listener) (stop func() error) {
	mux := cmux.New(listener)
	mux.SetReadTimeout(headerTimeout)
	grpcSide, httpSide := mux.Match(cmux.HTTP2()), mux.Match(cmux.Any())
	web := &http.Server{
		Handler: p.routes(), ReadHeaderTimeout: headerTimeout, ReadTimeout: 6 * headerTimeout, IdleTimeout: 12 * headerTimeout, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(p.Log.Handler(), slog.LevelWarn),
	}
	// These end with an error only when they are stopped.
	go func() { _ = p.GRPC.Serve(grpcSide) }()
	go func() { _ = web.Serve(httpSide) }()
	go func() { _ = mux.Serve() }()
	p.Log.Info("listening", "address", listener.Addr().String())
	return func() error {
		ctx, cancel := context.WithTimeout(context.Background(), stopGrace)
		defer cancel()
		mux.Close()
		if err := web.Shutdown(ctx); err != nil && !errors.Is(err, net.ErrClosed) {
			web.Close()
		}
		rpc.Stop(p.GRPC, stopGrace)
		return nil
	}
}

func (p *Port) routes() http.Handler {
	guarded := http.NewServeMux()
	guarded.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	guarded.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if err := p.ready(r.Context()); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	guarded.Handle("GET /metrics", promhttp.HandlerFor(telemetry.NewRegistry(p.Metrics...), promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	if p.API != nil {
		guarded.Handle("/v1/", p.API)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if _, route := guarded.Handler(r); route == "" && p.Web != nil {
			p.Web.ServeHTTP(w, r)
			return
		}
		if _, err := p.Tokens.Authenticate(r.Header.Get("Authorization")); err != nil { // before any body is read
			rpc.Stranger(p.Log, p.Audit, r.RemoteAddr, r.Method+" "+r.URL.Path)
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, rpc.Message(err), http.StatusUnauthorized)
			return
		}
		guarded.ServeHTTP(w, r)
	})
}
