package workflows

import (
	"context"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/taskqueue/v1"
	"go.temporal.io/api/workflowservice/v1"
)

// RoleQueues are the task queues, each with the role that works on it.
var RoleQueues = []struct{ Role, Queue string }{
	{"orchestrator", OrchestratorQueue}, {"detector", DetectorQueue}, {"trainer", TrainerQueue}, {"explainer", ExplainerQueue},
}

// Backlog gives about how many tasks of a queue wait for a worker, and how many workers have asked for one of late.
func (j *Jobs) Backlog(ctx context.Context, queue string) (tasks int64, workers int32, err error) {
	kinds := []enums.TaskQueueType{enums.TASK_QUEUE_TYPE_ACTIVITY}
	if queue == OrchestratorQueue {
		kinds = append(kinds, enums.TASK_QUEUE_TYPE_WORKFLOW)
	}
	for _, kind := range kinds {
		answer, err := j.Temporal.WorkflowService().DescribeTaskQueue(ctx, &workflowservice.DescribeTaskQueueRequest{
			Namespace: j.Namespace, TaskQueue: &taskqueue.TaskQueue{Name: queue, Kind: enums.TASK_QUEUE_KIND_NORMAL}, TaskQueueType: kind, ReportStats: true,
		})
		if err != nil {
			return 0, 0, err
		}
		tasks, workers = tasks+answer.GetStats().GetApproximateBacklogCount(), max(workers, int32(len(answer.GetPollers())))
	}
	return tasks, workers, nil
}
