package temporalui

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"go.temporal.io/api/operatorservice/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"google.golang.org/protobuf/proto"
)

const (
	api      = base + "/api/v1"
	maxQuery = 64 << 10
)

// addAPI adds those reads of Temporal's HTTP API that keep to the namespace, and the UI's settings.
func addAPI(mux *http.ServeMux, c client.Client, namespace string) error {
	gateway := runtime.NewServeMux(
		runtime.WithMarshalerOption(runtime.MIMEWildcard, new(runtime.JSONPb)),
		runtime.WithUnescapingMode(runtime.UnescapingModeAllExceptReserved),
		runtime.WithErrorHandler(fail))
	if err := workflowservice.RegisterWorkflowServiceHandlerClient(context.Background(), gateway, c.WorkflowService()); err != nil {
		return err
	}
	if err := operatorservice.RegisterOperatorServiceHandlerClient(context.Background(), gateway, c.OperatorService()); err != nil {
		return err
	}
	pass := http.StripPrefix(base, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header = http.Header{} // the gateway would hand Temporal the browser's cookie and login
		gateway.ServeHTTP(w, r)
	}))
	own := api + "/namespaces/" + url.PathEscape(namespace)
	for _, path := range []string{own + "/", api + "/system-info", api + "/cluster-info"} {
		mux.Handle("GET "+path, pass)
	}
	// A query, such as for the call stack, is a POST that changes nothing.
	mux.Handle("POST "+own+"/workflows/{id}/query/{type}", http.MaxBytesHandler(pass, maxQuery))
	described := func(wrap func(*workflowservice.DescribeNamespaceResponse) proto.Message) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			_, marshaler := runtime.MarshalerForRequest(gateway, r)
			answer, err := c.WorkflowService().DescribeNamespace(r.Context(), &workflowservice.DescribeNamespaceRequest{Namespace: namespace})
			if err != nil {
				fail(r.Context(), gateway, marshaler, w, r, err)
				return
			}
			runtime.ForwardResponseMessage(r.Context(), gateway, marshaler, w, r, wrap(answer))
		}
	}
	mux.Handle("GET "+own, described(func(n *workflowservice.DescribeNamespaceResponse) proto.Message { return n }))
	mux.Handle("GET "+api+"/namespaces", described(func(n *workflowservice.DescribeNamespaceResponse) proto.Message {
		return &workflowservice.ListNamespacesResponse{Namespaces: []*workflowservice.DescribeNamespaceResponse{n}}
	}))
	mux.Handle("GET "+api+"/settings", answer(http.StatusOK, settings(namespace)))
	mux.Handle("GET "+api+"/", answer(http.StatusNotFound, map[string]any{"message": "Assay shows only its own namespace."}))
	return nil
}

// settings turn off whatever writes or calls out.
func settings(namespace string) map[string]any {
	s := map[string]any{"DefaultNamespace": namespace, "Auth": struct{}{}, "Codec": struct{}{}, "NotifyOnNewVersion": false}
	for _, off := range []string{
		"DisableNewsFetch", "DisableWriteActions", "WorkflowTerminateDisabled", "WorkflowCancelDisabled", "WorkflowSignalDisabled", "WorkflowUpdateDisabled",
		"WorkflowResetDisabled", "WorkflowPauseDisabled", "BatchActionsDisabled", "StartWorkflowDisabled", "ActivityCommandsDisabled", "HideWorkflowQueryErrors",
	} {
		s[off] = true
	}
	return s
}

func answer(status int, value any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(value) // the browser has gone
	}
}

// fail gives the client's errors their codes back.
func fail(ctx context.Context, mux *runtime.ServeMux, m runtime.Marshaler, w http.ResponseWriter, r *http.Request, err error) {
	runtime.DefaultHTTPErrorHandler(ctx, mux, m, w, r, serviceerror.ToStatus(err).Err())
}
