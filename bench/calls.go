//go:build linux

package main

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway/web"
)

// reportMethod stands for the calls that make a report. Its request is the report's ID.
const reportMethod = "report"

// patience ends a call that would keep the benchmark from its end.
const patience = 10 * time.Minute

// timeCall times a request, given as JSON, to its end: that of its job, or of its export's last piece.
func timeCall(conn grpc.ClientConnInterface, method, request string) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	client, start := assayv1.NewGatewayServiceClient(conn), time.Now()
	if method == reportMethod {
		_, err := web.Report(ctx, client, request)
		return time.Since(start), err
	}
	service := assayv1.File_assay_v1_gateway_proto.Services().Get(0)
	m := service.Methods().ByName(protoreflect.Name(method))
	req, answer := newMessage(m.Input()), newMessage(m.Output())
	if err := protojson.Unmarshal([]byte(request), req); err != nil {
		return 0, err
	}
	start = time.Now()
	err := conn.Invoke(ctx, fmt.Sprintf("/%s/%s", service.FullName(), method), req, answer)
	if err != nil {
		return 0, err
	}
	switch answer := answer.(type) {
	case *assayv1.Job:
		err = awaitJob(ctx, client, answer)
	case *assayv1.ExportResponse:
		err = fetchPieces(ctx, client, req.(*assayv1.ExportRequest), answer)
	}
	return time.Since(start), err
}

func newMessage(d protoreflect.MessageDescriptor) proto.Message {
	t, _ := protoregistry.GlobalTypes.FindMessageByName(d.FullName()) // the descriptor comes from there
	return t.New().Interface()
}

func awaitJob(ctx context.Context, client assayv1.GatewayServiceClient, job *assayv1.Job) (err error) {
	for err == nil && job.Ended == nil {
		job, err = client.GetJob(ctx, &assayv1.GetJobRequest{Id: job.GetId(), WaitMs: 1000})
	}
	if err == nil && job.GetState() != "done" {
		err = fmt.Errorf("the job is %s: %s", job.GetState(), job.GetError())
	}
	return err
}

// fetchPieces asks for as many at once as the command does, and keeps none.
func fetchPieces(ctx context.Context, client assayv1.GatewayServiceClient, req *assayv1.ExportRequest, opening *assayv1.ExportResponse) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0) + 1)
	for _, piece := range append([]string{opening.GetNextPiece()}, opening.GetPieces()...) {
		group.Go(func() error {
			one := proto.CloneOf(req)
			for one.Revision, one.Piece = opening.GetRevision(), piece; one.GetPiece() != ""; {
				answer, err := client.Export(ctx, one)
				if err != nil {
					return err
				}
				one.Piece = answer.GetNextPiece()
			}
			return nil
		})
	}
	return group.Wait()
}
