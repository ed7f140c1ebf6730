package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/port"
)

func (a *app) probe() *cobra.Command {
	var listen, cert, token string
	paths := map[string]string{"live": "/healthz", "ready": "/readyz"}
	cmd := &cobra.Command{
		Use: "probe live|ready", Short: "Exit 0 if a process on this machine is alive, or ready", Example: "  assay probe ready --listen :7400",
		Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs), ValidArgs: []string{"live", "ready"},
		RunE: func(cmd *cobra.Command, args []string) error {
			return port.Probe(cmd.Context(), listen, cert, strings.TrimSpace(cmp.Or(token, a.token)), paths[args[0]])
		},
	}
	cmd.Flags().StringVar(&listen, "listen", defaultListen, "the process's own --listen")
	cmd.Flags().StringVar(&cert, "tls-cert", "", "the `file` of its own --tls-cert")
	cmd.Flags().StringVar(&token, "cluster-token", "", "its own --cluster-token; --token does too")
	return cmd
}
