package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/internal/txfile"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/coinjoin"
	"github.com/assay-btc/assay/services/detector/shape"
)

func (a *app) inspect() *cobra.Command {
	var networkName string
	var changes map[string]string
	cmd := &cobra.Command{
		Use: "inspect FILE...", Short: "Name the CoinJoin family and shape of transactions in files", Args: cobra.MinimumNArgs(1),
		Long: "Name the CoinJoin family and shape of transactions in files. It needs no scan, and stores and sends nothing.\n\n" +
			"FILE holds transactions or blocks as Esplora or Bitcoin Core JSON, JSON Lines, hex (one a line) or raw bytes,\n" +
			"gzipped or not; - is standard input. One JSON object may take up to 128 MiB, and a file any size.\n" +
			"A bad record is reported by its line, the rest are read, and the exit code is 1.",
		Example: "  assay inspect transactions.jsonl.gz --csv\n  bitcoin-cli getblock HASH 3 | assay inspect -",
		RunE: func(cmd *cobra.Command, files []string) error {
			params, badNetwork := network.Params(networkName)
			s, err := settings.WithoutGraph(changes)
			if err = errors.Join(badNetwork, err); err != nil {
				return usageError{err}
			}
			ctx, cancel := context.WithCancel(cmd.Context())
			defer cancel()
			results := make(chan inspected, 1024)
			go func() {
				defer close(results)
				inspector := shape.NewInspector(s.Shape, s.CoinJoin, params)
				for _, name := range files {
					if err := inspectFile(ctx, inspector, name, cmd.InOrStdin(), results); err != nil && !send(ctx, results, inspected{err: err}) {
						return
					}
				}
			}()
			return a.printInspections(ctx, results)
		},
	}
	cmd.Flags().StringVar(&networkName, "network", "mainnet", "mainnet, testnet3, testnet4, signet or regtest; launch dates limit the rules on mainnet")
	offer(cmd.Flags(), "network", networks...)
	cmd.Flags().StringToStringVar(&changes, "set", nil, "change a `setting=value` of coinjoin.* or shape.*")
	return cmd
}

// inspected is an answer, or else a complaint.
type inspected struct {
	answer *assayv1.Inspection
	err    error
}

func send(ctx context.Context, results chan<- inspected, r inspected) bool {
	select {
	case results <- r:
		return true
	case <-ctx.Done():
		return false
	}
}

func inspectFile(ctx context.Context, inspector *shape.Inspector, name string, in io.Reader, results chan<- inspected) error {
	if name == "-" {
		name = "standard input"
	} else {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		in = file
	}
	empty := fmt.Errorf("%s: it holds no transactions", name)
	for tx, err := range txfile.Read(in) {
		var r inspected
		if empty = nil; err != nil {
			r.err = fmt.Errorf("%s: %w", name, err)
		} else {
			r.answer = inspection(tx, inspector.Inspect(tx))
		}
		if !send(ctx, results, r) {
			return ctx.Err()
		}
	}
	return empty
}

func inspection(tx *txfile.Tx, v shape.Verdict) *assayv1.Inspection {
	m := &assayv1.Inspection{
		Txid: tx.ID.String(), Shape: v.Shape.String(), MultiParty: v.MultiParty(), Confidence: v.Confidence(),
		RuleVersion: shape.Version, Reason: v.Reason(), Inputs: int64(v.Inputs), Outputs: int64(v.Outputs),
	}
	if v.Shape == shape.CoinJoin {
		m.Coinjoin, m.DenominationSat, m.RuleVersion = new(v.CoinJoin.Family.String()), new(v.CoinJoin.Denomination), coinjoin.Version
	}
	for _, in := range tx.Inputs {
		if !in.Known {
			m.UnknownInputs++
		}
	}
	for _, out := range tx.Outputs {
		m.ValueSat += out.Value
	}
	return m
}

// printInspections also shows what it has while a slow pipe keeps the reader waiting.
func (a *app) printInspections(ctx context.Context, results <-chan inspected) (failed error) {
	show, flush := printer(a, showInspection), time.NewTicker(100*time.Millisecond)
	defer flush.Stop()
	for {
		var err error
		select {
		case r, more := <-results:
			switch {
			case !more:
				return cmp.Or(ctx.Err(), failed)
			case r.err != nil:
				a.complain(r.err)
				failed = errReported
			default:
				err = show(r.answer)
			}
		case <-flush.C:
			err = a.out.Flush()
		case <-ctx.Done():
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
	}
}

func showInspection(w io.Writer, m *assayv1.Inspection) {
	what := m.GetShape()
	if m.Coinjoin != nil {
		what = m.GetCoinjoin() + " " + what
	}
	if m.Confidence != nil {
		what += fmt.Sprint(", confidence ", m.GetConfidence())
	}
	fmt.Fprintf(w, "%s  %s%s. %s\n", m.GetTxid(), what, parties(m.MultiParty), m.GetReason())
}

func parties(multiParty *bool) string {
	switch {
	case multiParty == nil:
		return ", no signatures to tell its parties by"
	case *multiParty:
		return ", multi-party"
	default:
		return ""
	}
}
