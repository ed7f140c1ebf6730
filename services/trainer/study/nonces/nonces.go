// Package nonces tests the digits of blocks' nonces for values that are too
// frequent, and lists the P and Z sets of Óskarsdóttir and others (2021).
package nonces

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/assay-btc/assay/internal/graph"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/study"
)

// Warning goes with every result that uses the sets.
const Warning = "Neither P nor Z identifies a miner: both arise by chance, and any miner who counts up from zero favours Z."

const chanceP, chanceZ = 4.0 / values, 1.0 / values

// Settings is the study's.
type Settings struct {
	// Alpha bounds the chance that random nonces give any anomaly at all.
	Alpha float64 `json:"alpha"`
	// PeriodBlocks, unless it is 0, replaces months.
	PeriodBlocks int `json:"period_blocks"`
}

// Validate checks them.
func (s Settings) Validate() error {
	if !(s.Alpha > 0 && s.Alpha < 1) || s.PeriodBlocks < 0 {
		return errors.New("alpha must lie between 0 and 1, and period_blocks must not be negative")
	}
	return nil
}

// Kind runs the study.
var Kind = study.KindOf(func() Settings { return Settings{Alpha: 0.001} }, run)

func run(ctx context.Context, w *study.Work, s Settings) error {
	h, err := read(ctx, w)
	if err != nil {
		return err
	}
	periods, err := study.Periods(h.Times, s.PeriodBlocks)
	if err != nil {
		return err
	}
	tallies := test(h.Nonces, periods, s.Alpha)
	result := summarise(h, tallies)
	result.Alpha, w.Study.Result = s.Alpha, &assayv1.Study_Nonces{Nonces: result}
	if err := w.CSV(blockTable(h), frequencyTable(tallies)); err != nil {
		return err
	}
	return w.Draw(figures(tallies, result)...)
}

func read(ctx context.Context, w *study.Work) (h *Headers, err error) {
	if req := w.Study.GetRequest(); req.GetFile() != "" {
		h, note, err := fromFile(req.GetFile(), req.From, req.To)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Base(req.GetFile()), err)
		}
		if note != "" {
			w.Study.Notes = append(w.Study.Notes, note)
		}
		return h, nil
	}
	pin, err := w.Graph()
	if err != nil {
		return nil, err
	}
	from, to, err := w.Heights(pin)
	if err != nil {
		return nil, err
	}
	err = pin.Read(ctx, func(v *graph.View) error {
		h, err = Stored(ctx, v, from, to)
		return err
	})
	return h, err
}

func count(nonces []Nonce, in func(Nonce) bool) (n int64) {
	for _, nonce := range nonces {
		if in(nonce) {
			n++
		}
	}
	return n
}

func summarise(h *Headers, tallies []tally) *assayv1.NonceStudy {
	r := &assayv1.NonceStudy{
		Blocks: int64(len(h.Nonces)), From: h.height(0), To: h.height(len(h.Nonces) - 1),
		P: count(h.Nonces, Nonce.P), Z: count(h.Nonces, Nonce.Z), Both: count(h.Nonces, func(n Nonce) bool { return n.P() && n.Z() }),
		Anomalies: anomalies(h, tallies), Tests: int64(len(tallies) * digits * values), Warning: Warning,
	}
	set := func(name string, blocks int64, chance float64) *assayv1.NonceSet {
		return &assayv1.NonceSet{Name: name, Blocks: blocks, Share: float64(blocks) / float64(r.GetBlocks()), Chance: chance}
	}
	r.Sets = []*assayv1.NonceSet{set("P", r.GetP(), chanceP), set("Z", r.GetZ(), chanceZ), set("both", r.GetBoth(), chanceP*chanceZ)}
	for i := range tallies {
		t := &tallies[i]
		nonces := h.Nonces[t.Start:t.End]
		p := &assayv1.NoncePeriod{
			Period: t.Name, From: h.height(t.Start), To: h.height(t.End - 1),
			Blocks: int64(len(nonces)), P: count(nonces, Nonce.P), Z: count(nonces, Nonce.Z),
		}
		for d := range digits {
			found, _, log10P := pool(tallies[i:i+1], d)
			p.Digits = append(p.Digits, &assayv1.NonceTest{Digit: int32(d + 1), Log10P: log10P, Values: found})
		}
		r.Periods = append(r.Periods, p)
	}
	return r
}
