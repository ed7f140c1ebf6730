package gateway

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/render"
	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// marshaler answers with the JSON that the command line prints.
type marshaler struct{ runtime.JSONPb }

func (m *marshaler) Marshal(v any) ([]byte, error) {
	if message, ok := v.(proto.Message); ok {
		return append(render.JSON(nil, message), '\n'), nil
	}
	return m.JSONPb.Marshal(v)
}

// REST serves the API under /v1/ by calling it over conn with each request's token.
func REST(ctx context.Context, conn grpc.ClientConnInterface) (http.Handler, error) {
	routes := runtime.NewServeMux(
		runtime.WithMarshalerOption(runtime.MIMEWildcard, new(marshaler)),
		runtime.WithIncomingHeaderMatcher(func(string) (string, bool) { return "", false }),
		runtime.WithOutgoingHeaderMatcher(func(string) (string, bool) { return "", false }),
		runtime.WithDisablePathLengthFallback())
	err := routes.HandlePath(http.MethodGet, "/v1/openapi.json", func(w http.ResponseWriter, _ *http.Request, _ map[string]string) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(assayv1.OpenAPI) // the caller has gone
	})
	if err != nil {
		return nil, err
	}
	tooLarge := &runtime.HTTPStatusError{
		HTTPStatus: http.StatusRequestEntityTooLarge,
		Err:        status.Error(codes.ResourceExhausted, fmt.Sprintf("a request may take at most %d MiB", rpc.MaxRequest>>20)),
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body []byte
		var err error
		if r.ContentLength <= rpc.MaxRequest { // or is not given
			body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, rpc.MaxRequest))
		}
		if r.ContentLength > rpc.MaxRequest || errors.As(err, new(*http.MaxBytesError)) {
			runtime.HTTPError(r.Context(), routes, new(marshaler), w, r, tooLarge)
			return
		}
		if err != nil {
			runtime.HTTPError(r.Context(), routes, new(marshaler), w, r, invalid(err))
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		routes.ServeHTTP(w, r)
	}), assayv1.RegisterGatewayServiceHandlerClient(ctx, routes, assayv1.NewGatewayServiceClient(conn))
}
