package web

import (
	"bytes"
	"cmp"
	"net/http"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/rpc"
)

var (
	errNoPage    = status.Error(codes.NotFound, "there is no such page")
	errSignedOut = status.Error(codes.Unauthenticated, "you are not signed in, or your session has ended")
)

// failure is the dot of the "failure" template: what went wrong, and what to do.
type failure struct{ Title, Message, Advice, Path, Link string }

var failures = map[codes.Code]failure{
	codes.NotFound:           {Title: "Not found", Advice: "Check the spelling, or search above."},
	codes.InvalidArgument:    {Title: "That cannot be used", Advice: "Go back, correct it, and try again."},
	codes.OutOfRange:         {Title: "Past a limit", Advice: "Ask for less."},
	codes.ResourceExhausted:  {Title: "Past a limit", Advice: "Wait a moment, or ask for less."},
	codes.FailedPrecondition: {Title: "Not yet", Advice: "An operator can start a scan, and see the jobs.", Path: "/operate", Link: "Operate"},
	codes.Aborted:            {Title: "Something changed meanwhile", Advice: "Load the page again to see how it stands."},
	codes.Unauthenticated:    {Title: "Signed out", Advice: "Sign in again in a new tab, and then repeat this.", Path: "/signin", Link: "Sign in"},
	codes.PermissionDenied:   {Title: "Not allowed", Advice: "Ask an operator for a token with that role."},
	codes.DataLoss:           {Title: "A shard is damaged", Advice: "Nothing partial is shown in its place. An operator can replay it.", Path: "/operate", Link: "Operate"},
	codes.Unavailable:        {Title: "A service did not answer", Advice: "Try again in a moment. If it goes on, see which one.", Path: "/operate", Link: "Operate"},
}

func failureOf(err error) failure {
	f := cmp.Or(failures[status.Code(err)], failure{Title: "Something went wrong", Advice: "Try again. If it goes on, the server's log has more."})
	f.Message = rpc.Message(err)
	return f
}

func (a *app) fail(w http.ResponseWriter, r *request, err error) {
	code, f := runtime.HTTPStatusFromCode(status.Code(err)), failureOf(err)
	if status.Code(err) == codes.Unknown {
		a.Log.Error("a page failed", "route", r.Pattern, "error", err)
	}
	if fromScript(r.Request) {
		var html bytes.Buffer
		if templates().ExecuteTemplate(&html, "failure", f) == nil {
			send(w, code, &html)
			return
		}
	} else if show(w, r, "failed", page{Title: f.Title, Data: f, Status: code}) == nil {
		return
	}
	http.Error(w, f.Message, code)
}
