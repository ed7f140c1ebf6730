package cluster

import (
	"bytes"
	"context"
	"net"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	collectorpb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health/grpc_health_v1"

	"github.com/assay-btc/assay/e2e/harness"
)

// collector is an OTLP server that keeps each service's spans.
type collector struct {
	collectorpb.UnimplementedTraceServiceServer
	address string
	mu      sync.Mutex
	spans   map[string][]*tracepb.Span
}

func collect(t *testing.T) *collector {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	c, server := &collector{address: listener.Addr().String(), spans: map[string][]*tracepb.Span{}}, grpc.NewServer()
	collectorpb.RegisterTraceServiceServer(server, c)
	go func() { _ = server.Serve(listener) }() // it ends with the test
	t.Cleanup(server.Stop)
	return c
}

func (c *collector) Export(_ context.Context, req *collectorpb.ExportTraceServiceRequest) (*collectorpb.ExportTraceServiceResponse, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, resource := range req.GetResourceSpans() {
		service := resource.GetResource().GetAttributes()[0].GetValue().GetStringValue()
		for _, scope := range resource.GetScopeSpans() {
			c.spans[service] = append(c.spans[service], scope.GetSpans()...)
		}
	}
	return new(collectorpb.ExportTraceServiceResponse), nil
}

func (c *collector) await(r rig, service, name string, fits func(*tracepb.Span) bool) (found *tracepb.Span) {
	r.until(service+" sends "+name, func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		if at := slices.IndexFunc(c.spans[service], func(s *tracepb.Span) bool { return s.GetName() == name && fits(s) }); at >= 0 {
			found = c.spans[service][at]
		}
		return found != nil
	})
	return found
}

func (c *collector) check(r rig, job string) {
	plan := c.await(r, "assay-orchestrator", "PlanScan", func(s *tracepb.Span) bool { return s.GetAttributes()[0].GetValue().GetStringValue() == job })
	inJob := func(s *tracepb.Span) bool { return bytes.Equal(s.GetTraceId(), plan.GetTraceId()) }
	task := c.await(r, "assay-parser", "parse", inJob)
	c.await(r, "assay-orchestrator", "RunStage", func(s *tracepb.Span) bool { return bytes.Equal(s.GetSpanId(), task.GetParentSpanId()) })
	c.await(r, "assay-grapher", "index", inJob)
	c.await(r, "assay-detector", "FindChains", inJob)
	c.await(r, "assay-shard", "assay.v1.ShardService/Put", inJob)
	c.await(r, "assay-gateway", "assay.v1.GatewayService/SubmitScan", func(*tracepb.Span) bool { return true })
}

func checkMetrics(r rig, _ *harness.Assay) {
	for p, series := range map[*Process][]string{
		r.Gateway:      {"assay_graph_height 799", `assay_jobs{state="done"} 1`, `assay_shard_up{shard="2"} 1`, `assay_queue_backlog{role="parser"} 0`},
		r.Parsers[0]:   {`assay_tasks_total{outcome="done",stage="plan"} 1`, "assay_tasks_running 0"},
		r.Graphers[0]:  {`assay_task_seconds_count{stage="cluster"} 1`},
		r.Shards[0]:    {"assay_shard_used_bytes", `grpc_server_handled_total{grpc_code="OK",grpc_method="Put"`},
		r.Orchestrator: {`grpc_client_handled_total{grpc_code="OK",grpc_method="Begin"`},
		r.Detector:     {`grpc_server_handled_total{grpc_code="OK",grpc_method="FindChains"`},
	} {
		_, page := r.http(p, r.Tokens["reader"], "GET /metrics", nil)
		for _, want := range series {
			require.Contains(r.t, page, "\n"+want)
		}
	}
}

func checkReadiness(r rig, a *harness.Assay) {
	probe := func(p *Process) *harness.Process {
		return a.Start("probe", "ready", "--listen", p.Address, "--tls-cert", r.CA)
	}
	for _, p := range r.Processes {
		probe(p).Wait().Expect(r.t, 0)
		health, err := grpc_health_v1.NewHealthClient(r.dial(p, r.Tokens["reader"])).Check(r.t.Context(), new(grpc_health_v1.HealthCheckRequest))
		require.NoError(r.t, err)
		require.Equal(r.t, grpc_health_v1.HealthCheckResponse_SERVING, health.GetStatus())
	}
	r.Temporal.Kill()
	orchestrator := probe(r.Orchestrator)
	probe(r.Gateway).Wait().Expect(r.t, 0)
	require.Equal(r.t, r.want, a.Answer(), "look-ups need no Temporal")
	for _, node := range r.NATS.Nodes {
		node.Kill()
	}
	for _, p := range []*harness.Process{orchestrator, probe(r.Gateway), probe(r.Parsers[0])} {
		p.Wait().Expect(r.t, 1, "503")
	}
	probe(r.Shards[0]).Wait().Expect(r.t, 0)
	for _, p := range r.Processes {
		code, _ := r.http(p, r.Tokens["reader"], "GET /healthz", nil)
		require.Equal(r.t, http.StatusOK, code)
	}
}
