package trainer

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/embedded/natsd"
	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/study"
)

func serve(t *testing.T) assayv1.TrainerServiceClient {
	nats, err := natsd.Start(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(nats.Close)
	conn, err := nats.Connect()
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	c, err := catalog.Open(t.Context(), js, 1)
	require.NoError(t, err)

	token, tokens := strings.Repeat("t", rpc.MinToken), rpc.Tokens{}
	require.NoError(t, tokens.Add(token, rpc.Caller{Role: rpc.Service}))
	server := rpc.NewServer(rpc.Config{Tokens: tokens, Log: slog.New(slog.DiscardHandler)})
	assayv1.RegisterTrainerServiceServer(server, &Server{Catalog: c})
	t.Cleanup(server.Stop)
	client, err := rpc.Loop(server, token)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, client.Close()) })
	return assayv1.NewTrainerServiceClient(client)
}

// Internal is a code on which a workflow fails its job. The test runs alone, since it changes the list of studies.
func TestAPanicOnAnyGoroutineFailsOnlyItsJob(t *testing.T) {
	own := studies["nonces"]
	defer func() { studies["nonces"] = own }()
	studies["nonces"] = func(map[string]string) (any, func(context.Context, *study.Work) error, error) {
		return struct{}{}, func(ctx context.Context, _ *study.Work) error {
			return parallel.Each(ctx, 4, func(context.Context, int) error { panic("out of range") })
		}, nil
	}
	client := serve(t)
	for range 2 { // the server lives on, and the turn is free again
		_, err := client.Study(t.Context(), &assayv1.StudyTask{Job: "study-1", Request: &assayv1.StudyRequest{Kind: "nonces"}})
		require.Equal(t, codes.Internal, status.Code(err), err)
		require.ErrorContains(t, err, "please report it: out of range")
	}
}
