package shard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Client is a shards.Shard in another process.
type Client struct{ rpc assayv1.ShardServiceClient }

var _ shards.Shard = Client{}

// NewClient returns the client of one shard.
func NewClient(conn grpc.ClientConnInterface, number int) Client {
	return Client{assayv1.NewShardServiceClient(numbered{conn, strconv.Itoa(number)})}
}

// numbered says with each call which shard it is for.
type numbered struct {
	conn   grpc.ClientConnInterface
	number string
}

func (n numbered) Invoke(ctx context.Context, method string, req, answer any, opts ...grpc.CallOption) error {
	return rpc.Cause(n.conn.Invoke(metadata.AppendToOutgoingContext(ctx, numberKey, n.number), method, req, answer, opts...))
}

func (n numbered) NewStream(ctx context.Context, desc *grpc.StreamDesc, method string, opts ...grpc.CallOption) (grpc.ClientStream, error) {
	stream, err := n.conn.NewStream(metadata.AppendToOutgoingContext(ctx, numberKey, n.number), desc, method, append(opts, grpc.ForceCodecV2(Codec))...)
	return stream, rpc.Cause(err)
}

func info(i *assayv1.ShardInfo, err error) (shards.Info, error) {
	return shards.Info{Incarnation: i.GetIncarnation(), Free: i.GetFree(), Used: i.GetUsed()}, err
}

func done(_ *assayv1.Done, err error) error { return rpc.Cause(err) }

// Begin implements shards.Shard.
func (c Client) Begin(ctx context.Context, build string, epoch int64) (shards.Info, error) {
	return info(c.rpc.Begin(ctx, &assayv1.BeginRequest{Build: build, Epoch: epoch}))
}

// Inspect implements shards.Shard.
func (c Client) Inspect(ctx context.Context) (shards.Info, error) {
	return info(c.rpc.Inspect(ctx, &assayv1.InspectRequest{}))
}

// Check implements shards.Shard.
func (c Client) Check(ctx context.Context, generation string) error {
	return done(c.rpc.Check(ctx, &assayv1.CheckRequest{Generation: generation}))
}

type uploader = func(context.Context, ...grpc.CallOption) (grpc.ClientStreamingClient[assayv1.Pieces, assayv1.Done], error)

func send(ctx context.Context, open uploader, header *assayv1.Pieces, pieces [][]byte) error {
	stream, err := open(ctx)
	if err != nil {
		return err
	}
	if err := sendList(stream, header, pieces); err != nil && !errors.Is(err, io.EOF) { // the answer says why it ended
		return rpc.Cause(err)
	}
	return done(stream.CloseAndRecv())
}

// Put implements shards.Shard.
func (c Client) Put(ctx context.Context, build, name string, parts [][]byte) error {
	return send(ctx, c.rpc.Put, &assayv1.Pieces{Build: build, Name: name}, parts)
}

// Spill implements shards.Shard.
func (c Client) Spill(ctx context.Context, file shards.File, pieces [][]byte) error {
	return send(ctx, c.rpc.Spill, &assayv1.Pieces{Build: file.Build, Channel: file.Channel, Name: file.Name}, pieces)
}

// Sync implements shards.Shard.
func (c Client) Sync(ctx context.Context, generation string) error {
	return done(c.rpc.Sync(ctx, &assayv1.SyncRequest{Generation: generation}))
}

// Read implements shards.Shard.
func (c Client) Read(ctx context.Context, name string, use func([]byte) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := c.rpc.Read(ctx, &assayv1.ReadRequest{Table: name})
	if err != nil {
		return err
	}
	return withBuffer(func(buf *[]byte) (err error) {
		var header *assayv1.Pieces
		if header, *buf, err = receiveList(stream.RecvMsg, (*buf)[:0]); err != nil {
			return rpc.Cause(err)
		}
		for _, part := range split(*buf, header.GetSizes()) {
			if err := use(part); err != nil {
				return fmt.Errorf("table %s: %w", name, err)
			}
		}
		return nil
	})
}

// Gather implements shards.Shard. The files are of one channel.
func (c Client) Gather(ctx context.Context, files []shards.File, piece int, buf []byte) ([]byte, []int, error) {
	req := &assayv1.GatherRequest{Piece: int32(piece)}
	for _, file := range files {
		req.Build, req.Channel, req.Names = file.Build, file.Channel, append(req.Names, file.Name)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := c.rpc.Gather(ctx, req)
	if err != nil {
		return nil, nil, err
	}
	end := len(buf)
	header, buf, err := receiveList(stream.RecvMsg, buf)
	ends := convert[int](header.GetSizes())
	for i, size := range ends {
		end += size
		ends[i] = end
	}
	return buf, ends, rpc.Cause(err)
}

// Seek implements shards.Shard.
func (c Client) Seek(ctx context.Context, seeks []shards.Seek) ([]table.Answer, error) {
	req := new(assayv1.SeekRequest)
	for _, s := range seeks {
		spans := table.Table[table.Span]{Rows: s.Spans}
		req.Queries = append(req.Queries, &assayv1.TableQuery{Table: s.Table, Spans: table.Pack(nil, spans.Raw()), Limit: int64(s.Limit), Last: s.Last})
	}
	response, err := c.rpc.Seek(ctx, req)
	answers := make([]table.Answer, len(response.GetAnswers()))
	for i, a := range response.GetAnswers() {
		answers[i] = table.Answer{Rows: table.Raw{Width: int(a.GetWidth())}, Ends: convert[int](a.GetEnds())}
		err = errors.Join(err, answers[i].Rows.Unpack(a.GetRows()))
	}
	return answers, err
}

// Drop implements shards.Shard.
func (c Client) Drop(ctx context.Context, build, channel string) error {
	return done(c.rpc.Drop(ctx, &assayv1.DropRequest{Build: build, Channel: channel}))
}

// Retain implements shards.Shard.
func (c Client) Retain(ctx context.Context, attempts []string, epoch int64) error {
	return done(c.rpc.Retain(ctx, &assayv1.RetainRequest{Attempts: attempts, Epoch: epoch}))
}

// Salvage implements shards.Shard.
func (c Client) Salvage(ctx context.Context, build, generation string, names []string) ([]string, error) {
	response, err := c.rpc.Salvage(ctx, &assayv1.SalvageRequest{Build: build, Generation: generation, Tables: names})
	return response.GetLost(), err
}
