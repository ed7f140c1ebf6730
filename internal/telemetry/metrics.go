// Package telemetry holds a process's Prometheus metrics and OpenTelemetry
// traces. Neither leaves the process unless the operator asks.
package telemetry

import (
	"context"
	"time"

	grpcprom "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
)

// The metrics that every process has.
var (
	GRPCServer = grpcprom.NewServerMetrics(grpcprom.WithServerHandlingTimeHistogram())
	GRPCClient = grpcprom.NewClientMetrics()

	Tasks = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "assay_tasks_total", Help: "Tries at tasks, by how they ended: done, failed, parked or returned.",
	}, []string{"stage", "outcome"})
	TaskSeconds = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "assay_task_seconds", Help: "How long finished tasks took.", Buckets: prometheus.ExponentialBuckets(0.01, 3, 11),
	}, []string{"stage"})
	TasksRunning = prometheus.NewGauge(prometheus.GaugeOpts{Name: "assay_tasks_running", Help: "Tasks in this worker's hands."})
)

// NewRegistry returns a registry of those, the runtime's and a role's own.
func NewRegistry(own ...prometheus.Collector) *prometheus.Registry {
	r := prometheus.NewRegistry()
	r.MustRegister(GRPCServer, GRPCClient, Tasks, TaskSeconds, TasksRunning,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	r.MustRegister(own...)
	return r
}

// Report gives one gauge's value. Labels come as name, value.
type Report func(name, help string, value float64, labels ...string)

// Gauges is a collector that reads its values when it is scraped.
type Gauges func(ctx context.Context, report Report)

// Describe implements prometheus.Collector, for metrics that are not known beforehand.
func (Gauges) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (g Gauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	g(ctx, func(name, help string, value float64, pairs ...string) {
		labels := prometheus.Labels{}
		for i := 0; i < len(pairs); i += 2 {
			labels[pairs[i]] = pairs[i+1]
		}
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, labels), prometheus.GaugeValue, value)
	})
}
