//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// restConn makes a gRPC client's calls over REST, by the routes in the OpenAPI document.
type restConn struct {
	address, token string
	routes         map[string]route // by method
}

type route struct{ verb, path string }

func dialREST(address, token string) (*restConn, error) {
	var document struct {
		Paths map[string]map[string]struct{ OperationID string }
	}
	c, err := &restConn{address, token, map[string]route{}}, json.Unmarshal(assayv1.OpenAPI, &document)
	for pattern, verbs := range document.Paths {
		for verb, operation := range verbs {
			c.routes[strings.TrimPrefix(operation.OperationID, "GatewayService_")] = route{strings.ToUpper(verb), pattern}
		}
	}
	return c, err
}

func (c *restConn) Invoke(ctx context.Context, method string, request, answer any, _ ...grpc.CallOption) error {
	r := c.routes[path.Base(method)]
	body, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(request.(proto.Message))
	if err == nil && r.verb == http.MethodGet {
		r.path, err = withFields(r.path, body)
		body = nil
	}
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, r.verb, "http://"+c.address+r.path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+c.token)
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	if body, err = io.ReadAll(res.Body); err != nil || res.StatusCode != http.StatusOK {
		return errors.Join(fmt.Errorf("%s %s: %s: %s", r.verb, r.path, res.Status, body), err)
	}
	return protojson.Unmarshal(body, answer.(proto.Message))
}

// withFields puts a request's fields into a route's path, and the rest into its query.
func withFields(pattern string, request []byte) (string, error) {
	var fields map[string]any
	query, err := url.Values{}, json.Unmarshal(request, &fields)
	for name, field := range fields {
		values, repeated := field.([]any)
		if !repeated {
			values = []any{field}
		}
		for _, value := range values {
			if place := "{" + name + "}"; strings.Contains(pattern, place) {
				pattern = strings.Replace(pattern, place, url.PathEscape(fmt.Sprint(value)), 1)
			} else {
				query.Add(name, fmt.Sprint(value))
			}
		}
	}
	return pattern + "?" + query.Encode(), err
}

func (*restConn) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, errors.ErrUnsupported
}
