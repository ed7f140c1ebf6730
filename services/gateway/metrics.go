package gateway

import (
	"context"
	"strconv"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/queue"
	"github.com/assay-btc/assay/internal/telemetry"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Metrics describes the whole system. What cannot be read is left out.
func (s *Server) Metrics() telemetry.Gauges {
	return func(ctx context.Context, report telemetry.Report) {
		for _, role := range queue.Roles {
			if backlog, err := s.Queue.Backlog(ctx, role); err == nil {
				report("assay_queue_backlog", "Tasks that are queued or running.", float64(backlog), "role", string(role))
			}
		}
		if jobs, err := s.ListJobs(ctx, nil); err == nil {
			counts, stalled := map[string]float64{}, 0.0
			for _, job := range jobs.GetJobs() {
				if counts[job.GetState()]++; job.Stalled != nil && catalog.Unfinished(job) {
					stalled = 1
				}
			}
			report("assay_follower_stalled", "Whether a follower's last scan failed.", stalled)
			for _, state := range catalog.JobStates {
				report("assay_jobs", "Jobs by the state of their latest run.", counts[state], "state", state)
			}
		}
		if status, err := s.GetStatus(ctx, nil); err == nil && status.Height != nil {
			report("assay_graph_height", "The height of the graph's tip.", float64(status.GetHeight()))
			report("assay_graph_tip_timestamp_seconds", "The time of the graph's tip.", float64(status.GetTipTime()))
		}
		list, _ := s.ListShards(ctx, &assayv1.ListShardsRequest{})
		for _, shard := range list.GetShards() {
			up := 0.0
			if shard.GetState() == ShardOK {
				up = 1
			}
			report("assay_shard_up", "Whether a shard of the graph answers with a sound page.", up, "shard", strconv.Itoa(int(shard.GetShard())))
		}
	}
}
