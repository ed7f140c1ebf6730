package cli

import "github.com/spf13/cobra"

func (a *app) alerts() *cobra.Command { return &cobra.Command{Use: "alerts", Hidden: true} }
