package gateway

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/assay-btc/assay/internal/queue"
	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/workflows"
)

// GetOperations implements the RPC. A queue that is away leaves its figures null, so that the others are still given.
func (s *Server) GetOperations(ctx context.Context, req *assayv1.GetOperationsRequest) (*assayv1.Operations, error) {
	answer := new(assayv1.Operations)
	if rpc.CallerOf(ctx).Role >= rpc.Operator {
		answer.Sources = slices.Sorted(maps.Keys(s.Paths.Sources))
	}
	if s.Jobs != nil && !req.GetSourcesOnly() {
		answer.Backlogs = s.backlogs(ctx)
	}
	return answer, nil
}

func (s *Server) backlogs(ctx context.Context) (all []*assayv1.Backlog) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	var asking sync.WaitGroup
	for _, role := range queue.Roles {
		b := &assayv1.Backlog{Role: string(role), Queue: "NATS"}
		all = append(all, b)
		asking.Go(func() {
			if tasks, err := s.Queue.Backlog(ctx, role); err == nil {
				b.Tasks = &tasks
			}
		})
	}
	for _, q := range workflows.RoleQueues {
		b := &assayv1.Backlog{Role: q.Role, Queue: "Temporal"}
		all = append(all, b)
		asking.Go(func() {
			if tasks, workers, err := s.Jobs.Backlog(ctx, q.Queue); err == nil {
				b.Tasks, b.Workers = &tasks, &workers
			}
		})
	}
	asking.Wait()
	return all
}
