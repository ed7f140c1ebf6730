package roles

import (
	"context"
	"net"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/assay-btc/assay/internal/port"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/temporalui"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway"
	"github.com/assay-btc/assay/services/gateway/web"
)

// ServeGateway serves the public API on a listener, as gRPC and as REST, and the web app.
func (b *Backends) ServeGateway(ctx context.Context, g *gateway.Server, config rpc.Config, site web.Site, listener net.Listener) (stop func() error, err error) {
	p := &port.Port{
		GRPC: rpc.NewServer(config), Tokens: config.Tokens, Log: b.Log, Audit: config.Audit, Metrics: []prometheus.Collector{g.Metrics()},
		// Look-ups go on while Temporal is away, so only the catalog counts.
		Ready: func(ctx context.Context) error { _, err := b.Catalog.State(ctx); return err },
	}
	assayv1.RegisterGatewayServiceServer(p.GRPC, g)
	p.AddHealth()
	conn, err := rpc.Loop(p.GRPC, "")
	if err != nil {
		return nil, err
	}
	if p.API, err = gateway.REST(ctx, conn); err != nil {
		return nil, err
	}
	p.Web, err = web.New(web.Config{
		Site: site, API: conn, REST: p.API, Temporal: temporalui.New(b.Temporal, g.Jobs.Namespace), Tokens: config.Tokens, Log: b.Log, Audit: config.Audit,
	})
	if err != nil {
		return nil, err
	}
	stopPort := p.Serve(listener)
	return func() error { defer conn.Close(); return stopPort() }, nil
}
