package gateway

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/mixer"
)

const maxDetailedTxs = 500

// GetFinding implements the RPC.
func (s *Server) GetFinding(ctx context.Context, req *assayv1.GetFindingRequest) (*assayv1.FindingDetails, error) {
	if err := req.Validate(); err != nil {
		return nil, invalid(err)
	}
	return find(ctx, s, &assayv1.ListFindingsRequest{Settings: req.GetSettings(), Model: req.GetModel()}, func(f *finder) (*assayv1.FindingDetails, error) {
		f.withoutService = req.GetWithoutService()
		finding, err := f.finding(ctx, req.GetKind(), req.GetId())
		if err != nil {
			return nil, err
		}
		set, err := f.labelSet(ctx)
		if err != nil {
			return nil, err
		}
		d := &detailer{query: f.query, FindingDetails: &assayv1.FindingDetails{Finding: finding}, roles: map[schema.Pos]string{}}
		if d.Basis, err = f.basis(ctx, set.Version(), struct{}{}); err != nil || finding.GetEvidence() == nil {
			return d.FindingDetails, err
		}
		d.Basis.Settings = finding.GetEvidence().GetSettings()
		if err := d.addTransactions(ctx); err != nil {
			return nil, err
		}
		return d.FindingDetails, d.addLabelled(ctx)
	})
}

// detailer reads the transactions that a finding names.
type detailer struct {
	*query
	*assayv1.FindingDetails
	// roles has the addresses met on the way.
	roles map[schema.Pos]string
}

func (d *detailer) addTransactions(ctx context.Context) error {
	f := d.GetFinding()
	switch e := f.GetEvidence(); {
	case e.GetMixer() != nil:
		if err := d.addSteps(ctx, f.GetTxids(), e.GetMixer().GetAnomalies()); err != nil {
			return err
		}
		return d.addDeposits(ctx, e.GetMixer())
	case e.GetPeelChain() != nil:
		return d.addSteps(ctx, f.GetTxids(), nil)
	}
	txids := slices.Concat(f.GetEvidence().GetMixerService().GetSweepers(), f.GetTxids())
	at, err := d.locateTxs(ctx, txids[:min(len(txids), maxDetailedTxs)])
	if err != nil {
		return err
	}
	txs, err := d.Transactions(ctx, at)
	for i := range txs {
		d.meetPayers(&txs[i], "payer")
		for _, out := range txs[i].Out {
			d.meet(out.Address, "payee")
		}
	}
	return err
}

func (d *detailer) addSteps(ctx context.Context, payouts, anomalies []string) error {
	txids := slices.Concat(payouts, anomalies)
	at, err := d.locateTxs(ctx, txids)
	if err != nil {
		return err
	}
	steps := map[schema.Pos]*assayv1.FindingStep{}
	for i, tx := range at {
		steps[tx] = &assayv1.FindingStep{Txid: txids[i], Anomaly: i >= len(payouts)}
	}
	slices.Sort(at)
	for i, tx := range at {
		steps[tx].Number = int64(i + 1)
	}
	if len(at) > maxDetailedTxs {
		at = slices.Delete(at, maxDetailedTxs-1, len(at)-1)
	}
	txs, err := d.Transactions(ctx, at)
	if err != nil {
		return err
	}
	recipients := make([]schema.Pos, len(txs))
	for i := range txs {
		tx, step := &txs[i], steps[at[i]]
		d.meetPayers(tx, "chain")
		d.meet(tx.Largest().Address, "chain")
		if step.RemainderSat = tx.Largest().Value; !step.GetAnomaly() {
			recipients[i], step.ValueSat = mixer.Payout(tx).Address, mixer.Payout(tx).Value
			d.meet(recipients[i], "recipient")
		}
		d.Steps = append(d.Steps, step)
	}
	return d.place(ctx, d.Steps, at, recipients)
}

func (d *detailer) addDeposits(ctx context.Context, m *assayv1.MixerEvidence) error {
	if len(m.GetDeposits()) == 0 {
		return nil
	}
	found, err := d.locateTxs(ctx, append([]string{m.GetSweeper().GetTxid()}, m.GetDeposits()...))
	if err != nil {
		return err
	}
	deposits := map[schema.Pos]*assayv1.FindingStep{}
	for i, tx := range found[1:] {
		deposits[tx] = &assayv1.FindingStep{Txid: m.GetDeposits()[i]}
	}
	if err := d.sumDeposits(ctx, found[0], deposits); err != nil {
		return err
	}
	at := slices.SortedFunc(maps.Keys(deposits), func(a, b schema.Pos) int {
		return cmp.Or(cmp.Compare(deposits[b].GetValueSat(), deposits[a].GetValueSat()), cmp.Compare(a, b))
	})
	at = at[:min(len(at), maxDetailedTxs)]
	txs, err := d.Transactions(ctx, at)
	if err != nil {
		return err
	}
	// Nobody can tell which party to a CoinJoin paid.
	if err := graph.Scan(ctx, d.View, schema.CoinJoins, graph.Points(at), func(i int, _ *schema.CoinJoin, _ []byte) { txs[i].In = nil }); err != nil {
		return err
	}
	payers := make([]schema.Pos, len(txs))
	for i := range txs {
		if d.meetPayers(&txs[i], "depositor"); len(txs[i].In) > 0 {
			payers[i] = slices.MaxFunc(txs[i].In, func(a, b schema.Input) int { return cmp.Compare(a.Value, b.Value) }).Address
		}
		deposits[at[i]].Number, d.Deposits = int64(i+1), append(d.Deposits, deposits[at[i]])
	}
	return d.place(ctx, d.Deposits, at, payers)
}

// sumDeposits gives each deposit the value of its outputs that the sweeper spent.
func (d *detailer) sumDeposits(ctx context.Context, sweeper schema.Pos, deposits map[schema.Pos]*assayv1.FindingStep) error {
	txs, err := d.Transactions(ctx, []schema.Pos{sweeper})
	if err != nil {
		return err
	}
	d.meetPayers(&txs[0], "chain")
	prevs := graph.Column(txs[0].In, func(in *schema.Input) schema.Pos { return in.Prev })
	swept, err := graph.Get(ctx, d.View, schema.Outputs, slices.DeleteFunc(prevs, func(p schema.Pos) bool { return p == 0 }))
	for _, out := range swept {
		if deposit := deposits[out.Tx]; deposit != nil {
			deposit.ValueSat += out.Value
		}
	}
	return err
}

// place gives steps their blocks, and their addresses where those are not 0.
func (d *detailer) place(ctx context.Context, steps []*assayv1.FindingStep, at, addresses []schema.Pos) error {
	times, err := d.Times(ctx, at)
	if err != nil {
		return err
	}
	keys, err := d.Keys(ctx, addresses)
	for i := range keys {
		steps[i].Height, steps[i].Time, steps[i].Address = at[i].Height(), times[i], d.address(keys[i])
	}
	return err
}
