// Assay is open Bitcoin forensics. See the README, or run it with --help.
package main

import (
	"os"

	"github.com/assay-btc/assay/internal/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr)) }
