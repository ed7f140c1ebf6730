package cli

import "github.com/spf13/cobra"

func (a *app) observe() *cobra.Command { return &cobra.Command{Use: "observe", Hidden: true} }
