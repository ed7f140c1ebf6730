package cli

import "github.com/spf13/cobra"

func (a *app) elliptic() *cobra.Command { return &cobra.Command{Use: "elliptic", Hidden: true} }
