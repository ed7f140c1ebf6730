package web

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// client calls the API for one person. What a report shares with a page is loaded through it.
type client struct {
	api assayv1.GatewayServiceClient
	ctx context.Context
}

// request is a browser's, from someone who is signed in.
type request struct {
	*http.Request
	client
	caller rpc.Caller
	token  string
}

// may only decides what to offer. The API decides what is allowed.
func (r *request) may(role rpc.Role) bool { return r.caller.Role >= role }

// text is a field of the form or of the query.
func (r *request) text(name string) string { return strings.TrimSpace(r.FormValue(name)) }

// number is such a field that must be a whole number from 0, or empty for 0.
func (r *request) number(name string) (int, error) {
	if r.text(name) == "" {
		return 0, nil
	}
	n, err := strconv.ParseUint(r.text(name), 10, 31)
	if err != nil {
		return 0, invalid("%q must be a whole number, from 0.", name)
	}
	return int(n), nil
}

// with is this request's URL with some fields changed, as name, value, name… An empty value drops its field.
func (r *request) with(pairs ...string) string {
	query := r.URL.Query()
	for i := 0; i < len(pairs); i += 2 {
		if query.Set(pairs[i], pairs[i+1]); pairs[i+1] == "" {
			query.Del(pairs[i])
		}
	}
	return (&url.URL{Path: r.URL.Path, RawQuery: query.Encode()}).String()
}

// fromScript tells a panel's or a script's request from a page's.
func fromScript(r *http.Request) bool {
	return r.Header.Get("Assay-Panel") != "" || strings.HasPrefix(r.URL.Path, "/api/")
}

// local keeps a redirect within the app.
func local(path string) string {
	u, err := url.Parse(path)
	if err != nil || !strings.HasPrefix(path, "/") || strings.HasPrefix(u.Path, "//") || u.Host != "" || strings.Contains(u.Path, `\`) {
		return "/"
	}
	return path
}

func invalid(format string, args ...any) error {
	return status.Errorf(codes.InvalidArgument, format, args...)
}
