package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// The states of a shard.
const (
	ShardOK          = "ok"
	ShardDamaged     = "damaged"
	ShardUnreachable = "unreachable"
	ShardReplaying   = "replaying"
)

const (
	maxProblems  = 100
	probeTimeout = 3 * time.Second
)

// ListShards implements the RPC.
func (s *Server) ListShards(ctx context.Context, _ *assayv1.ListShardsRequest) (*assayv1.ShardsResponse, error) {
	answer, err := read(ctx, s, func(q *query) (*assayv1.ShardsResponse, error) {
		answer := &assayv1.ShardsResponse{Shards: make([]*assayv1.Shard, q.Shards)}
		var probes sync.WaitGroup
		for n := range answer.Shards {
			probes.Go(func() { answer.Shards[n] = q.probe(ctx, n) })
		}
		probes.Wait()
		return answer, s.stale(ctx, q)
	})
	if err != nil {
		return nil, err
	}
	job, err := s.writer(ctx)
	for _, shard := range answer.GetShards() {
		if replay := job.GetReplay(); catalog.Unfinished(job) && replay != nil && slices.Contains(replay.Shards(), shard.GetShard()) {
			shard.State = ShardReplaying
		}
	}
	return answer, err
}

// probe reads one page of a shard.
func (q *query) probe(ctx context.Context, n int) *assayv1.Shard {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	shard, places := &assayv1.Shard{Shard: int32(n), State: ShardOK}, q.Places(n)
	for _, place := range places {
		if place.Segment >= 0 {
			shard.Segments++
		} else {
			shard.Partitions++
		}
	}
	info, err := q.Set(n).Inspect(ctx)
	if err == nil {
		shard.UsedBytes, shard.FreeBytes = &info.Used, new(max(info.Free, 0))
	}
	if err == nil && len(places) > 0 {
		_, err = shards.ReadWhole(ctx, q.Set(n), places[0].Tables[0])
	}
	if err != nil {
		if shard.State, shard.Problems = ShardUnreachable, []string{err.Error()}; errors.Is(err, table.ErrDamaged) {
			shard.State = ShardDamaged
		}
	}
	return shard
}

// VerifyShards implements the RPC.
func (s *Server) VerifyShards(ctx context.Context, req *assayv1.VerifyShardsRequest) (*assayv1.ShardsResponse, error) {
	return read(ctx, s, func(q *query) (*assayv1.ShardsResponse, error) {
		if err := q.hasShard(req.GetShard()); err != nil {
			return nil, err
		}
		answer, sound := new(assayv1.ShardsResponse), 0
		var digest schema.Digest
		for n := range q.Shards {
			if req.Shard != nil && int(req.GetShard()) != n {
				continue
			}
			shard, verdict := q.verify(ctx, n)
			if answer.Shards = append(answer.Shards, shard); shard.GetState() == ShardOK {
				sound++
				digest.Join(verdict.Digest)
			}
		}
		if sound == q.Shards {
			answer.Digest = new(digest.String())
			if want := q.Counts().Digest; digest != want {
				return nil, fmt.Errorf("every page is sound, but they give the digest %s and not %s; run `assay scan --rescan`", digest, want)
			}
		} else if sound < len(answer.Shards) {
			return answer, errors.Join(ctx.Err(), s.stale(ctx, q))
		}
		return answer, nil
	})
}

func (q *query) verify(ctx context.Context, n int) (*assayv1.Shard, graph.Verdict) {
	shard := q.probe(ctx, n)
	if shard.GetState() == ShardUnreachable {
		return shard, graph.Verdict{}
	}
	verdict, err := q.Verify(ctx, n)
	switch {
	case err != nil:
		shard.State, shard.Problems = ShardUnreachable, []string{err.Error()}
	case len(verdict.Problems) > 0:
		shard.State, shard.Problems = ShardDamaged, verdict.Problems[:min(len(verdict.Problems), maxProblems)]
	default:
		shard.State, shard.Problems = ShardOK, nil
	}
	return shard, verdict
}

func (q *query) hasShard(n int32) error {
	if int(n) >= q.Shards {
		return invalid(fmt.Errorf("the graph has shards 0 to %d", q.Shards-1))
	}
	return nil
}

// stale makes read start again if the revision was replaced meanwhile, since
// tables that were freed look like damage.
func (s *Server) stale(ctx context.Context, q *query) error {
	state, err := s.Catalog.State(ctx)
	if err == nil && state.Graph != q.revision {
		return catalog.ErrGone
	}
	return err
}
