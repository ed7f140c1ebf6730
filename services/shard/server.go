// Package shard puts a shard behind gRPC, and is the client that makes it look
// like one in this process.
package shard

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// numberKey carries the number of the shard that a call is meant for.
const numberKey = "assay-shard"

// Guard returns the check that refuses a call meant for another shard. With
// addresses in the wrong order, one shard would be told to free its own tables.
func Guard(number int) func(ctx context.Context, method string) error {
	return func(ctx context.Context, method string) error {
		meant := metadata.ValueFromIncomingContext(ctx, numberKey)
		if strings.HasPrefix(method, "/"+assayv1.ShardService_ServiceDesc.ServiceName+"/") && !slices.Equal(meant, []string{strconv.Itoa(number)}) {
			return status.Errorf(codes.FailedPrecondition, "this address is shard %d's; list --shard-addrs in order of shard", number)
		}
		return nil
	}
}

// Server implements the ShardService.
type Server struct {
	assayv1.UnimplementedShardServiceServer
	Store shards.Shard
}

func infoOf(info shards.Info, err error) (*assayv1.ShardInfo, error) {
	return &assayv1.ShardInfo{Incarnation: info.Incarnation, Free: info.Free, Used: info.Used}, err
}

// Begin implements the RPC.
func (s *Server) Begin(ctx context.Context, req *assayv1.BeginRequest) (*assayv1.ShardInfo, error) {
	return infoOf(s.Store.Begin(ctx, req.GetBuild(), req.GetEpoch()))
}

// Inspect implements the RPC.
func (s *Server) Inspect(ctx context.Context, _ *assayv1.InspectRequest) (*assayv1.ShardInfo, error) {
	return infoOf(s.Store.Inspect(ctx))
}

// Check implements the RPC.
func (s *Server) Check(ctx context.Context, req *assayv1.CheckRequest) (*assayv1.Done, error) {
	return &assayv1.Done{}, s.Store.Check(ctx, req.GetGeneration())
}

type upload = grpc.ClientStreamingServer[assayv1.Pieces, assayv1.Done]

func (s *Server) receive(stream upload, store func(header *assayv1.Pieces, pieces [][]byte) error) error {
	return withBuffer(func(buf *[]byte) (err error) {
		var header *assayv1.Pieces
		if header, *buf, err = receiveList(stream.RecvMsg, (*buf)[:0]); err != nil {
			return err
		}
		if err := store(header, split(*buf, header.GetSizes())); err != nil {
			return err
		}
		return stream.SendAndClose(&assayv1.Done{})
	})
}

// Put implements the RPC.
func (s *Server) Put(stream upload) error {
	return s.receive(stream, func(h *assayv1.Pieces, parts [][]byte) error {
		return s.Store.Put(stream.Context(), h.GetBuild(), h.GetName(), parts)
	})
}

// Spill implements the RPC.
func (s *Server) Spill(stream upload) error {
	return s.receive(stream, func(h *assayv1.Pieces, pieces [][]byte) error {
		return s.Store.Spill(stream.Context(), shards.File{Build: h.GetBuild(), Channel: h.GetChannel(), Name: h.GetName()}, pieces)
	})
}

// Sync implements the RPC.
func (s *Server) Sync(ctx context.Context, req *assayv1.SyncRequest) (*assayv1.Done, error) {
	return &assayv1.Done{}, s.Store.Sync(ctx, req.GetGeneration())
}

// download gathers a list and then sends it, so that a client that stalls
// holds memory here but none of the store's locks.
func (s *Server) download(stream grpc.ServerStreamingServer[assayv1.Pieces], gather func(buf []byte) ([]byte, []int, error)) error {
	return withBuffer(func(buf *[]byte) error {
		data, ends, err := gather((*buf)[:0])
		if err != nil {
			return err
		}
		*buf = data
		pieces, start := make([][]byte, len(ends)), 0
		for i, end := range ends {
			pieces[i], start = data[start:end], end
		}
		return sendList(stream, new(assayv1.Pieces), pieces)
	})
}

// Read implements the RPC.
func (s *Server) Read(req *assayv1.ReadRequest, stream grpc.ServerStreamingServer[assayv1.Pieces]) error {
	return s.download(stream, func(buf []byte) (_ []byte, ends []int, err error) {
		err = s.Store.Read(stream.Context(), req.GetTable(), func(part []byte) error {
			buf = append(table.Grow(buf, len(part)), part...)
			ends = append(ends, len(buf))
			return nil
		})
		return buf, ends, err
	})
}

// Gather implements the RPC.
func (s *Server) Gather(req *assayv1.GatherRequest, stream grpc.ServerStreamingServer[assayv1.Pieces]) error {
	files := make([]shards.File, len(req.GetNames()))
	for i, name := range req.GetNames() {
		files[i] = shards.File{Build: req.GetBuild(), Channel: req.GetChannel(), Name: name}
	}
	return s.download(stream, func(buf []byte) ([]byte, []int, error) {
		return s.Store.Gather(stream.Context(), files, int(req.GetPiece()), buf)
	})
}

// Seek implements the RPC.
func (s *Server) Seek(ctx context.Context, req *assayv1.SeekRequest) (*assayv1.SeekResponse, error) {
	seeks := make([]shards.Seek, len(req.GetQueries()))
	for i, q := range req.GetQueries() {
		var spans table.Table[table.Span]
		if err := spans.Unpack(q.GetSpans()); err != nil {
			return nil, err
		}
		seeks[i] = shards.Seek{Table: q.GetTable(), Query: table.Query{Spans: spans.Rows, Limit: int(q.GetLimit()), Last: q.GetLast()}}
	}
	answers, err := s.Store.Seek(ctx, seeks)
	if err != nil {
		return nil, err
	}
	response := new(assayv1.SeekResponse)
	for _, a := range answers {
		response.Answers = append(response.Answers, &assayv1.TableAnswer{Width: int32(a.Rows.Width), Rows: table.Pack(nil, a.Rows), Ends: convert[int64](a.Ends)})
	}
	return response, nil
}

func convert[To, From int | int64](from []From) []To {
	to := make([]To, len(from))
	for i, n := range from {
		to[i] = To(n)
	}
	return to
}

// Drop implements the RPC.
func (s *Server) Drop(ctx context.Context, req *assayv1.DropRequest) (*assayv1.Done, error) {
	return &assayv1.Done{}, s.Store.Drop(ctx, req.GetBuild(), req.GetChannel())
}

// Retain implements the RPC.
func (s *Server) Retain(ctx context.Context, req *assayv1.RetainRequest) (*assayv1.Done, error) {
	return &assayv1.Done{}, s.Store.Retain(ctx, req.GetAttempts(), req.GetEpoch())
}

// Salvage implements the RPC.
func (s *Server) Salvage(ctx context.Context, req *assayv1.SalvageRequest) (*assayv1.SalvageResponse, error) {
	lost, err := s.Store.Salvage(ctx, req.GetBuild(), req.GetGeneration(), req.GetTables())
	return &assayv1.SalvageResponse{Lost: lost}, err
}
