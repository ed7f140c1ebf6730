package cluster

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/assay-btc/assay/e2e/harness"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

var (
	readers   = []string{"reader", "analyst", "operator"}
	analysts  = readers[1:]
	operators = readers[2:]
	services  = []string{"cluster"}
	anyone    = slices.Concat(readers, services)
)

// admitted has the tokens that each method of the public API takes. A new method fails the test until it is here.
var admitted = map[string][]string{
	"GetStatus": readers, "GetBlock": readers, "GetTransaction": readers, "GetAddress": readers, "ListFindings": readers,
	"GetEntity": readers, "Trace": readers, "FindPaths": readers, "Screen": readers, "ListLabels": readers,
	"ListWatches": readers, "ListAlerts": readers,
	"Export":        readers,
	"MatchElliptic": readers,
	"ListModels":    readers, "GetModel": readers, "GetWeights": readers, "CompareModels": readers, "Predict": readers,
	"Explain": readers, "ExplainModel": readers, "ListExplanations": readers,
	"ListStudies": readers, "GetStudy": readers, "GetStudyFile": readers,
	"Search":      readers,
	"GetActivity": readers,
	"DrawTrace":   readers,
	"ListCases":   readers, "GetCase": readers,
	"GetFinding":    readers,
	"GetOperations": readers,
	"GetJob":        readers, "ListJobs": readers, "ListShards": readers,
	"AddWatch": analysts, "RemoveWatch": analysts,
	"SubmitTraining": analysts, "SubmitScoring": analysts, "RemoveModel": analysts,
	"SubmitExplaining": analysts,
	"SubmitStudy":      analysts, "RemoveStudy": analysts,
	"SaveCase": analysts, "RemoveCase": analysts,
	"SetVerdict":   analysts,
	"ImportLabels": analysts, "RemoveLabels": analysts,
	"SubmitScan": operators, "SubmitReplay": operators, "SubmitBackup": operators, "SubmitRestore": operators,
	"ImportRelays": operators, "ListRelays": operators, "RemoveRelays": operators,
	"CancelJob": operators, "RetryJob": operators, "VerifyShards": operators,
}

// servedBy names the role that has each service, or none for all of them.
var servedBy = map[protoreflect.FullName]string{
	"assay.v1.GatewayService": "gateway", "assay.v1.ShardService": "shard", "assay.v1.DetectorService": "detector",
	"assay.v1.TrainerService": "trainer", "assay.v1.ExplainerService": "explainer", "grpc.health.v1.Health": "",
}

// eachToken also gives a missing token, and an unknown one.
func (r rig) eachToken(try func(name, token string)) {
	try("missing", "")
	try("unknown", "NOBODY-HAS-THIS-TOKEN-AT-ALL")
	for name, token := range r.Tokens {
		try(name, token)
	}
}

func allMethods() (methods []protoreflect.MethodDescriptor) {
	protoregistry.GlobalFiles.RangeFiles(func(file protoreflect.FileDescriptor) bool {
		for s := 0; s < file.Services().Len() && (strings.HasPrefix(string(file.Package()), "assay.") || file.Package() == "grpc.health.v1"); s++ {
			for m := range file.Services().Get(s).Methods().Len() {
				methods = append(methods, file.Services().Get(s).Methods().Get(m))
			}
		}
		return true
	})
	return methods
}

// callEmpty sends one empty message, which is a request of any method.
func (r rig) callEmpty(conn *grpc.ClientConn, m protoreflect.MethodDescriptor) codes.Code {
	stream, err := conn.NewStream(r.t.Context(), &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, fmt.Sprintf("/%s/%s", m.Parent().FullName(), m.Name()))
	if err == nil {
		_, _ = stream.SendMsg(new(emptypb.Empty)), stream.CloseSend() // the answer says why either failed
		err = stream.RecvMsg(new(emptypb.Empty))
	}
	return status.Code(err)
}

func walkServices(r rig, processes ...*Process) {
	methods := allMethods()
	require.Greater(r.t, len(methods), len(admitted))
	for _, p := range processes {
		r.eachToken(func(name, token string) {
			conn := r.dial(p, token)
			for _, m := range methods {
				role, known := servedBy[m.Parent().FullName()]
				require.True(r.t, known, "which role serves %s", m.FullName())
				want := map[string][]string{"gateway": admitted[string(m.Name())], "shard": services, "detector": services, "trainer": services, "explainer": services, "": anyone}[role]
				require.NotEmpty(r.t, want, "who may call %s", m.FullName())
				code, call := r.callEmpty(conn, m), fmt.Sprintf("%s on the %s with the %s token", m.FullName(), p.Role, name)
				switch {
				case r.Tokens[name] == "":
					require.Equal(r.t, codes.Unauthenticated, code, call)
				case role != "" && role != p.Role:
					require.Equal(r.t, codes.Unimplemented, code, call)
				case !slices.Contains(want, name):
					require.Equal(r.t, codes.PermissionDenied, code, call)
				default:
					require.NotContains(r.t, []codes.Code{codes.Unauthenticated, codes.PermissionDenied, codes.Internal, codes.Unavailable}, code, call)
				}
			}
		})
	}
}

func walkRoutes(r rig, _ *harness.Assay) {
	var api struct {
		Paths map[string]map[string]struct{ OperationID string }
	}
	require.NoError(r.t, json.Unmarshal(assayv1.OpenAPI, &api))
	routes := map[string][]string{"GET /healthz": anyone, "GET /readyz": anyone, "GET /metrics": anyone, "GET /v1/openapi.json": anyone}
	own := len(routes)
	for path, verbs := range api.Paths {
		for verb, operation := range verbs {
			route := strings.ToUpper(verb) + " " + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "1")
			routes[route] = admitted[strings.TrimPrefix(operation.OperationID, "GatewayService_")]
		}
	}
	require.Len(r.t, routes, own+len(admitted), "a route for each method")
	for _, p := range r.Processes {
		r.eachToken(func(name, token string) {
			for route, want := range routes {
				code, _ := r.http(p, token, route, strings.NewReader("{}"))
				call := fmt.Sprintf("%s on the %s with the %s token", route, p.Role, name)
				switch {
				case r.Tokens[name] == "":
					require.Equal(r.t, http.StatusUnauthorized, code, call)
				case p != r.Gateway && strings.Contains(route, "/v1/"):
					require.Equal(r.t, http.StatusNotFound, code, call)
				case !slices.Contains(want, name):
					require.Equal(r.t, http.StatusForbidden, code, call)
				default:
					require.Contains(r.t, []int{http.StatusOK, http.StatusBadRequest, http.StatusNotFound, http.StatusNotImplemented}, code, call)
				}
			}
		})
	}
}
