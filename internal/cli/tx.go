package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) tx() *cobra.Command {
	return &cobra.Command{
		Use: "tx TXID...", Short: "Show transactions, with what they spend and what spends them", Args: cobra.MinimumNArgs(1),
		Example: "  assay tx f4184fc596403b9d638783cf57adfe4c75c605f6356fbc91338530e9831e9e16",
		RunE: a.calling(embedded.Read, func(c call) error {
			return each(a, c.args, func(txid string) (*assayv1.Transaction, error) {
				return c.GetTransaction(c.ctx, &assayv1.GetTransactionRequest{Txid: txid})
			}, showTx)
		}),
	}
}

func showTx(w io.Writer, tx *assayv1.Transaction) {
	fmt.Fprintf(w, "Transaction\t%s\nBlock\t%d, %s\nFee\t%s\n", tx.GetTxid(), tx.GetHeight(), words.When(tx.GetTime()), words.MaybeBTC(tx.FeeSat))
	showLabels(w, tx.GetLabels())
	fmt.Fprintf(w, "Shape\t%s%s\n", tx.GetShape(), parties(tx.MultiParty))
	if tx.Coinjoin != nil {
		fmt.Fprintf(w, "Pattern\tshaped like a %s CoinJoin\n", tx.GetCoinjoin())
	}
	for _, f := range tx.GetChainFeatures() {
		verdict := "is too short or oddly paced for"
		if f.GetMixer() {
			verdict = "looks like"
		}
		fmt.Fprintf(w, "Pattern\tstep %d of %d in %s chain %s, which %s a mixer\n", f.GetBackward().GetLength()+1, f.GetLength(), f.GetRule(), f.GetChain(), verdict)
	}
	if fmt.Fprintln(w, "\nInputs"); tx.GetCoinbase() {
		fmt.Fprintln(w, "  none: a coinbase")
	}
	for i, in := range tx.GetInputs() {
		fmt.Fprintf(w, "  %d\t%s\t%s\tfrom %s:%d\n", i, or(in.Address, "("+or(in.Type, "unknown")+")"), words.MaybeBTC(in.ValueSat), in.GetTxid(), in.GetVout())
	}
	fmt.Fprintln(w, "\nOutputs")
	for i, out := range tx.GetOutputs() {
		fate := "unspent"
		if out.SpentBy != nil {
			fate = "spent by " + out.GetSpentBy()
		}
		fmt.Fprintf(w, "  %d\t%s\t%s\t%s\n", i, or(out.Address, "("+out.GetType()+")"), words.BTC(out.GetValueSat()), fate)
	}
}
