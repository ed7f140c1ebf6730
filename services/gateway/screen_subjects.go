package gateway

import (
	"context"
	"slices"

	"github.com/btcsuite/btcd/chaincfg/v2"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/screen"
	"github.com/assay-btc/assay/services/detector/trace"
)

// subject is one text to screen, on its way to an answer.
type subject struct {
	screen.Subject
	screen.Facts
	key     []byte
	deposit *deposit
	answer  *assayv1.Screening
}

func subjectsOf(texts []string, params *chaincfg.Params, set *labels.Set) []subject {
	subjects := make([]subject, len(texts))
	for i, text := range texts {
		s := &subjects[i]
		s.answer = &assayv1.Screening{Subject: text, LabelsVersion: nullIfEmpty(set.Version())}
		s.NoRiskLabels = !set.HasIllicit()
		d, isDeposit, err := parseDeposit(text)
		switch {
		case isDeposit && err == nil:
			s.deposit, s.Own = &d, set.OfTx(d.txid)
		case isDeposit:
			s.Invalid = rpc.Cause(err)
		default:
			if s.key, s.Invalid = script.ParseAddress(text, params); s.Invalid == nil {
				address, _ := script.Address(s.key, params)
				s.answer.Address, s.Own = &address, set.Of(s.key)
			} else if other, err := labels.ParseSubject(text); err == nil {
				s.answer.Address, s.Own = new(other.String()), set.About(other)
			} else {
				s.answer.Address = &text
			}
		}
	}
	return subjects
}

// locate finds the subjects in the graph.
func (q *query) locate(ctx context.Context, g *trace.Ground, subjects []subject) error {
	var addresses, deposits []*subject
	for i := range subjects {
		if s := &subjects[i]; s.key != nil {
			addresses = append(addresses, s)
		} else if s.deposit != nil {
			deposits = append(deposits, s)
		}
	}
	found, err := q.FindAddresses(ctx, graph.Column(addresses, func(s **subject) []byte { return (*s).key }))
	if err != nil {
		return err
	}
	for i, s := range addresses {
		s.Address = found[i]
	}
	outputs, err := q.outputsOf(ctx, graph.Column(deposits, func(s **subject) deposit { return *(*s).deposit }))
	if err != nil {
		return err
	}
	owners, err := q.Entities(ctx, graph.Column(slices.Concat(outputs...), func(o *schema.Output) schema.Pos { return o.Address }))
	if err != nil {
		return err
	}
	receivers := make([]schema.Pos, len(deposits))
	for i, s := range deposits {
		if s.Outputs = outputs[i]; len(s.Outputs) == 1 {
			receivers[i] = s.Outputs[0].Address
		}
		var own, shared []labels.Label
		for o, out := range s.Outputs {
			own, shared = append(own, g.Labels.ByAddress[out.Address]...), append(shared, g.Labels.ByEntity[owners[o]]...)
		}
		labels.Sort(own)
		labels.Sort(shared)
		s.Own, s.Shared, owners = slices.Concat(s.Own, slices.Compact(own)), slices.Compact(shared), owners[len(s.Outputs):]
	}
	keys, err := q.Keys(ctx, receivers)
	for i, key := range keys {
		deposits[i].answer.Address = q.address(key)
	}
	return err
}
