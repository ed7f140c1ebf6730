package cluster

import (
	"flag"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/taskqueue/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/client"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
)

var record = flag.String("record", "", "save workflow histories in workflows/testdata, with names that end in this")

func (r rig) temporal() client.Client {
	temporal, err := client.Dial(client.Options{HostPort: r.Temporal.Address, Logger: slog.New(slog.DiscardHandler)})
	require.NoError(r.t, err)
	r.t.Cleanup(temporal.Close)
	return temporal
}

// history reads that of a job's latest run, waiting for its workflow to close.
func (r rig) history(job string) *history.History {
	h := new(history.History)
	for events := r.temporal().GetWorkflowHistory(r.t.Context(), job, "", true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		require.NoError(r.t, err)
		h.Events = append(h.Events, event)
	}
	return h
}

func (r rig) keepHistory(name, job string) {
	if *record == "" {
		return
	}
	h := r.history(job)
	require.NoError(r.t, protorange.Range(h.ProtoReflect(), func(at protopath.Values) error {
		if m, ok := at.Index(-1).Value.Interface().(protoreflect.Message); ok {
			anonymise(m)
		}
		return nil
	}))
	text, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(h)
	require.NoError(r.t, err)
	require.NoError(r.t, os.WriteFile(filepath.Join("..", "..", "workflows", "testdata", name+"-"+*record+".json"), text, 0o600))
}

var testFolder = regexp.MustCompile(regexp.QuoteMeta(filepath.Clean(os.TempDir())) + `/[^/]+/\d+`)

// anonymise takes out what names this machine, and what a replay does not read.
func anonymise(m protoreflect.Message) {
	if queue, ok := m.Interface().(*taskqueue.TaskQueue); ok && queue.GetKind() == enums.TASK_QUEUE_KIND_STICKY {
		queue.Name = "sticky"
	}
	m.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch field.Name() {
		case "identity", "worker_version", "binary_checksum", "stack_trace", "request_id", "task_id", "retry_policy":
			m.Clear(field)
		case "data":
			m.Set(field, protoreflect.ValueOfBytes(testFolder.ReplaceAll(value.Bytes(), []byte("/data"))))
		case "message":
			m.Set(field, protoreflect.ValueOfString(testFolder.ReplaceAllString(value.String(), "/data")))
		}
		return true
	})
}

func TestFiveThousandRangesFitOneHistory(t *testing.T) {
	t.Parallel()
	r := rigOn(t, blocks(t, 4999), Options{})
	job := r.right(r.Detach("scan", "chain", "--range-size", "1").ID)
	require.Equal(t, 5000, job.Stage("parse").Tasks)

	// Temporal warns from 10,240 events or 10 MiB, and refuses five times that.
	h := r.history(job.ID)
	t.Log(len(h.GetEvents()), "events in", proto.Size(h), "bytes")
	require.Less(t, len(h.GetEvents()), 200)
	require.Less(t, proto.Size(h), 64<<10)
	require.NotNil(t, h.GetEvents()[len(h.GetEvents())-1].GetWorkflowExecutionCompletedEventAttributes())
}
