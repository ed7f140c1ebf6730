package web

import (
	"slices"
	"strconv"

	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

type shardsView struct {
	trouble
	*assayv1.ShardsResponse
	Operator, Verified, Live bool
	// Damaged go into every replay, since each shard is derived from the others.
	Damaged []int32
}

func loadShards(r *request) (any, error) {
	v := shardsView{Operator: r.may(rpc.Operator), Verified: r.text("verify") != ""}
	var err error
	if v.Verified {
		v.ShardsResponse, err = r.api.VerifyShards(r.ctx, &assayv1.VerifyShardsRequest{})
	} else {
		v.ShardsResponse, err = r.api.ListShards(r.ctx, &assayv1.ListShardsRequest{})
	}
	v.trouble = troubleOf(err)
	for _, s := range v.GetShards() {
		switch s.GetState() {
		case "damaged":
			v.Damaged = append(v.Damaged, s.GetShard())
		case "replaying":
			v.Live = !v.Verified
		}
	}
	return v, nil
}

func submitReplay(r *request) (string, error) {
	var numbers []int32
	for _, text := range r.PostForm["shard"] {
		n, err := strconv.ParseUint(text, 10, 16)
		if err != nil {
			return "", invalid("A shard is named by its number, from 0.")
		}
		numbers = append(numbers, int32(n))
	}
	if numbers = slices.Compact(slices.Sorted(slices.Values(numbers))); len(numbers) == 0 {
		return "", invalid("Name the shard to replay.")
	}
	return toJob(r.api.SubmitReplay(r.ctx, &assayv1.ReplayRequest{Shard: numbers[0], Others: numbers[1:]}))
}
