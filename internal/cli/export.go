package cli

import "github.com/spf13/cobra"

func (a *app) export() *cobra.Command { return &cobra.Command{Use: "export", Hidden: true} }
