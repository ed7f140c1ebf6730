package temporald

import (
	"time"

	"go.temporal.io/server/common/dynamicconfig"
)

const checkpointInterval = 100 * time.Millisecond

// tuning suits one process with a few workflows, where latency matters and load does not.
func tuning() dynamicconfig.StaticClient {
	return dynamicconfig.StaticClient{
		// On by default, and it reports to Temporal's makers.
		dynamicconfig.EnableServerVersionCheck.Key(): false,

		dynamicconfig.TransferProcessorMaxPollRPS.Key():         1000,
		dynamicconfig.TimerProcessorMaxPollRPS.Key():            1000, // A stop waits out this rate limit too.
		dynamicconfig.TimerProcessorMaxTimeShift.Key():          10 * time.Millisecond,
		dynamicconfig.WorkflowIdReuseMinimalInterval.Key():      time.Duration(0),
		dynamicconfig.MatchingNumTaskqueueReadPartitions.Key():  1,
		dynamicconfig.MatchingNumTaskqueueWritePartitions.Key(): 1,

		// A workflow task that was running when the process died is repeated after this long.
		dynamicconfig.DefaultWorkflowTaskTimeout.Key(): 2 * time.Second,

		// When events come in quick succession, the server can drop the notice that a workflow has
		// ended. Its caller then learns of it only when the long poll expires, by default after 20 s.
		dynamicconfig.HistoryLongPollExpirationInterval.Key(): 100 * time.Millisecond,

		// Tasks done since the last checkpoint are done again at the next start. With the default
		// of 30 s a short command never reaches one, and each start is slower than the one before.
		dynamicconfig.TransferProcessorUpdateAckInterval.Key():   checkpointInterval,
		dynamicconfig.TimerProcessorUpdateAckInterval.Key():      checkpointInterval,
		dynamicconfig.VisibilityProcessorUpdateAckInterval.Key(): checkpointInterval,
	}
}
