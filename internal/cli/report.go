package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/words"
	"github.com/assay-btc/assay/services/gateway/web"
)

func (a *app) report() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use: "report ID --out FILE", Short: "Write a printable report on an address, a finding or a case", Args: cobra.ExactArgs(1),
		Long: "Write one HTML file with the picture, the evidence, the labels' sources, the settings, the tip and the digest.\n\n" +
			"ID is an address, a case's id, or a finding's. Where findings of several kinds share an id, write KIND:ID.",
		Example: "  assay report 12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S --out address.html\n  assay report mixer:TXID --out mixer.html",
		RunE: a.calling(embedded.Read, func(c call) error {
			html, err := web.Report(c.ctx, c, c.args[0])
			if err != nil {
				return asUsage(err)
			}
			if out == "-" {
				_, err = a.out.Write(html)
				return err
			}
			if err := os.WriteFile(out, html, 0o644); err != nil {
				return err
			}
			fmt.Fprintf(a.stderr, "Wrote %s.\n", words.Plain(out))
			return nil
		}),
	}
	cmd.Flags().StringVar(&out, "out", "", "the `file` to write, or - for standard output")
	required(cmd, "out")
	return cmd
}
