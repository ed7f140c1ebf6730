// Package assayv1 holds the gRPC contracts. The .pb files are generated:
// run `make generate` after changing a .proto file.
package assayv1

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Limits on requests. A server refuses one that is past them before any work.
const (
	MaxPage   = 10_000
	MaxShards = 256
	MaxWaitMs = 30_000
	// MaxHeight keeps a height within a position.
	MaxHeight = 1<<32 - 1
)

func within[T int32 | int64](name string, value, low, high T) error {
	if value < low || value > high {
		return fmt.Errorf("%s must be from %d to %d", name, low, high)
	}
	return nil
}

// Validate checks the request's limits.
func (r *ScanRequest) Validate() error {
	switch {
	case r.GetSource() == "":
		return errors.New("name a source: a Bitcoin Core data folder, a blk file, or a folder of blocks")
	case r.GetTrain() != nil && r.GetFollow():
		return errors.New("a scan that follows never ends, so it cannot then train; run `assay train` beside it")
	case r.To != nil && r.GetFollow():
		return errors.New("a scan that follows has no last height; leave one of the two out")
	case r.To != nil && r.GetTo() < r.GetFrom():
		return errors.New("to must not be below from")
	}
	return errors.Join(
		within("from", r.GetFrom(), 0, MaxHeight), within("to", r.GetTo(), 0, MaxHeight),
		within("shards", r.GetShards(), 0, MaxShards), within("the range size", r.GetRangeBytes(), 0, 1<<30))
}

// Validate checks the request's limits.
func (r *GetJobRequest) Validate() error { return within("wait_ms", r.GetWaitMs(), 0, MaxWaitMs) }

// Validate checks the request's limits.
func (r *GetAddressRequest) Validate() error { return within("limit", r.GetLimit(), 0, MaxPage) }

// Validate checks the request's limits.
func (r *ReplayRequest) Validate() error {
	all := r.Shards()
	return cmp.Or(within("a shard", all[0], 0, MaxShards-1), within("a shard", all[len(all)-1], 0, MaxShards-1))
}

// Shards lists those that the request names, in order and each once.
func (r *ReplayRequest) Shards() []int32 {
	return slices.Compact(slices.Sorted(slices.Values(append([]int32{r.GetShard()}, r.GetOthers()...))))
}

// Validate checks the request's limits.
func (r *VerifyShardsRequest) Validate() error {
	return within("the shard", r.GetShard(), 0, MaxShards-1)
}

func named(backup string) error {
	if backup == "" {
		return errors.New("name the backup")
	}
	return nil
}

// Validate checks that the request is complete.
func (r *BackupRequest) Validate() error { return named(r.GetBackup()) }

// Validate checks that the request is complete.
func (r *RestoreRequest) Validate() error { return named(r.GetBackup()) }

// Validate checks the request's limits.
func (r *PredictRequest) Validate() error {
	if len(r.GetIds()) > 0 && (r.From != nil || r.To != nil) {
		return errors.New("give ids or a range, not both")
	}
	return errors.Join(within("the number of ids", int64(len(r.GetIds())), 0, MaxPage),
		within("from", r.GetFrom(), 0, MaxHeight), within("to", r.GetTo(), 0, MaxHeight))
}

// Validate checks that there is something to train.
func (r *TrainTask) Validate() error {
	if r.GetRequest() == nil {
		return errors.New("the task has no request")
	}
	return nil
}

// Limits on explanations.
const (
	MaxExplained = 1000
	MaxSamples   = 200_000
)

// Validate checks the request's limits.
func (r *ExplainRequest) Validate() error {
	if r.GetSamples() == 0 {
		return nil
	}
	return within("samples", r.GetSamples(), 1000, MaxSamples)
}

// Validate checks the request's limits.
func (r *ExplainTopRequest) Validate() error {
	return within("the number to explain", r.GetTop(), 1, MaxExplained)
}
