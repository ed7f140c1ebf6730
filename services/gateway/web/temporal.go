package web

import (
	"net"
	"net/http"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/rpc"
)

// temporal lets operators through to the Temporal UI. Its calls pass no gateway, so they are audited here.
func (a *app) temporal(w http.ResponseWriter, r *request) (err error) {
	switch {
	case a.Temporal == nil:
		return errNoPage
	case !r.may(rpc.Operator):
		err = status.Errorf(codes.PermissionDenied, "the Temporal UI needs the operator role, and this token has the %s role", r.caller.Role)
	}
	if err != nil || strings.HasPrefix(r.URL.Path, "/temporal/api/") {
		peer, _, _ := net.SplitHostPort(r.RemoteAddr)
		if problem := a.Audit.Visit(r.caller, peer, r.Method+" "+r.URL.Path, status.Code(err)); problem != nil {
			return problem
		}
	}
	if err == nil {
		a.Temporal.ServeHTTP(w, r.Request)
	}
	return err
}
