package rpc

import (
	"path"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// public gives the least role for each method of the public API. One that is
// missing here is refused to all.
var public = map[string]Role{
	"GetStatus": Reader, "GetBlock": Reader, "GetTransaction": Reader, "GetAddress": Reader, "ListFindings": Reader,
	"GetEntity": Reader, "Trace": Reader, "FindPaths": Reader, "Screen": Reader, "ListLabels": Reader,
	"ListWatches": Reader, "ListAlerts": Reader,
	"Export":        Reader,
	"MatchElliptic": Reader,
	"ListModels":    Reader, "GetModel": Reader, "GetWeights": Reader, "CompareModels": Reader, "Predict": Reader,
	"Explain": Reader, "ExplainModel": Reader, "ListExplanations": Reader,
	"ListStudies": Reader, "GetStudy": Reader, "GetStudyFile": Reader,
	"Search":      Reader,
	"GetActivity": Reader,
	"DrawTrace":   Reader,
	"ListCases":   Reader, "GetCase": Reader,
	"GetFinding":    Reader,
	"GetOperations": Reader,
	"GetJob":        Reader, "ListJobs": Reader, "ListShards": Reader,

	"AddWatch": Analyst, "RemoveWatch": Analyst,
	"SubmitTraining": Analyst, "SubmitScoring": Analyst, "RemoveModel": Analyst,
	"SubmitExplaining": Analyst,
	"SubmitStudy":      Analyst, "RemoveStudy": Analyst,
	"SaveCase": Analyst, "RemoveCase": Analyst,
	"SetVerdict":   Analyst,
	"ImportLabels": Analyst, "RemoveLabels": Analyst,

	"SubmitScan": Operator, "SubmitReplay": Operator, "SubmitBackup": Operator, "SubmitRestore": Operator,
	"ImportRelays": Operator, "ListRelays": Operator, "RemoveRelays": Operator,
	"CancelJob": Operator, "RetryJob": Operator, "VerifyShards": Operator,
}

func isPublic(method string) bool {
	return path.Dir(method) == "/"+assayv1.GatewayService_ServiceDesc.ServiceName
}

func authorize(c Caller, method string) error {
	need := Service
	switch {
	case path.Dir(method) == "/"+grpc_health_v1.Health_ServiceDesc.ServiceName:
		return nil
	case isPublic(method):
		if need = public[path.Base(method)]; need != 0 && c.Role >= need && c.Role != Service {
			return nil
		}
	case c.Role == Service:
		return nil
	}
	return status.Errorf(codes.PermissionDenied, "%s needs the %s role, and this token has the %s role", path.Base(method), need, c.Role)
}
