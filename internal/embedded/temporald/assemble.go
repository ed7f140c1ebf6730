package temporald

import (
	"go.opentelemetry.io/otel/sdk/trace"
	"go.temporal.io/server/common/authorization"
	"go.temporal.io/server/common/cluster"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/membership/static"
	"go.temporal.io/server/common/metrics"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/temporal"
	"go.uber.org/fx"
)

// clusterName is stored in the database, so it can never change.
const clusterName = "assay"

// assemble builds the server and binds its ports. A port that is taken gives a fatalError.
func assemble(db *config.SQL, p ports, id *identity, log *logger) (_ temporal.Server, err error) {
	bound := &listeners{}
	defer func() {
		if r := recover(); r != nil {
			fatal, ok := r.(fatalError)
			if !ok {
				panic(r)
			}
			err = fatal
		}
		if err != nil {
			bound.close()
		}
	}()

	cfg := &config.Config{
		Persistence: config.Persistence{
			DefaultStore:     "sqlite",
			VisibilityStore:  "sqlite",
			NumHistoryShards: 1,
			DataStores:       map[string]config.DataStore{"sqlite": {SQL: db}},
		},
		ClusterMetadata: &cluster.Config{
			FailoverVersionIncrement: 10,
			MasterClusterName:        clusterName,
			CurrentClusterName:       clusterName,
			ClusterInformation: map[string]cluster.ClusterInformation{
				clusterName: {Enabled: true, InitialFailoverVersion: 1, RPCAddress: p.frontend.String()},
			},
		},
		DCRedirectionPolicy: config.DCRedirectionPolicy{Policy: "noop"},
		Services:            map[string]config.Service{},
	}
	// Fixed addresses replace gossip, which would open more ports and wait for the members of
	// the last run. Temporal wants an address even for its worker service, which is not run.
	hosts := map[primitives.ServiceName]static.Hosts{primitives.WorkerService: static.SingleLocalHost("127.0.0.1:0")}
	var services []string
	for name, addr := range p.byService() {
		services = append(services, string(name))
		hosts[name] = static.SingleLocalHost(addr.String())
		cfg.Services[string(name)] = config.Service{
			RPC: config.RPC{BindOnIP: addr.Addr().String(), GRPCPort: int(addr.Port())},
		}
	}

	// Temporal would send traces wherever the OTEL_* variables point.
	noTracing := fx.Replace([]trace.SpanExporter(nil))
	server, err := temporal.NewServerFx(fx.Options(temporal.TopLevelModule, noTracing),
		temporal.WithConfig(cfg),
		temporal.ForServices(services),
		temporal.WithStaticHosts(hosts),
		temporal.WithClientFactoryProvider(bound),
		temporal.WithTLSConfigFactory(id),
		temporal.WithAuthorizer(authorization.NewNoopAuthorizer()), // The certificate is the authority.
		temporal.WithDynamicConfigClient(tuning()),
		temporal.WithCustomMetricsHandler(metrics.NoopMetricsHandler),
		temporal.WithLogger(log),
	)
	if err != nil {
		return nil, err
	}
	return server, nil
}
