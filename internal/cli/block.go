package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) block() *cobra.Command {
	return &cobra.Command{
		Use: "block HEIGHT|HASH...", Short: "Show blocks and their txids", Example: "  assay block 170", Args: cobra.MinimumNArgs(1),
		RunE: a.calling(embedded.Read, func(c call) error {
			return each(a, c.args, func(block string) (*assayv1.Block, error) {
				return c.GetBlock(c.ctx, &assayv1.GetBlockRequest{Block: block})
			}, showBlock)
		}),
	}
}

func showBlock(w io.Writer, b *assayv1.Block) {
	fmt.Fprintf(w, "Block\t%d\nHash\t%s\nPrevious\t%s\nTime\t%s\n", b.GetHeight(), b.GetHash(), b.GetPrevious(), words.When(b.GetTime()))
	if pool := b.GetPool(); pool != nil {
		fmt.Fprintf(w, "Pool\t%s, by its coinbase tag in %s\n", words.Plain(pool.GetLabel()), words.Plain(pool.GetSource()))
	}
	fmt.Fprintf(w, "Size\t%s bytes, weight %s\nTransactions\t%s\n", words.Count(b.GetSize()), words.Count(b.GetWeight()), words.Count(int64(len(b.GetTxids()))))
	for _, txid := range b.GetTxids() {
		fmt.Fprintf(w, "\t%s\n", txid)
	}
}
