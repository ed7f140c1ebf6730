package cli

import (
	"encoding/json"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/alerts"
	"github.com/assay-btc/assay/internal/backup"
	"github.com/assay-btc/assay/internal/cases"
	"github.com/assay-btc/assay/internal/datadir"
	"github.com/assay-btc/assay/internal/graph"
	labelstore "github.com/assay-btc/assay/internal/labels/store"
	relaystore "github.com/assay-btc/assay/internal/relays/store"
	"github.com/assay-btc/assay/internal/render"
	"github.com/assay-btc/assay/internal/verdicts"
	"github.com/assay-btc/assay/internal/version"
	"github.com/assay-btc/assay/services/gateway/export"
	"github.com/assay-btc/assay/services/trainer/registry"
	"github.com/assay-btc/assay/services/trainer/study"
)

// storedFormats has the number of each format in docs/format.md.
var storedFormats = map[string]int{
	"data_folder": datadir.Format, "graph": graph.Format, "labels": labelstore.Format, "alerts": alerts.Format,
	"cases": cases.Format, "verdicts": verdicts.Format, "relays": relaystore.Format, "models": registry.Format,
	"studies": study.Format, "backup": backup.Format, "export": export.FormatNumber,
}

func (a *app) version() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version; with --json, the stored formats' numbers too", Args: cobra.NoArgs,
		Example: "  assay version\n  assay version --json",
		RunE:    func(*cobra.Command, []string) error { return a.printVersion() },
	}
}

func (a *app) printVersion() error {
	type build struct {
		Version  string `json:"version"`
		Commit   string `json:"commit"`
		Go       string `json:"go"`
		Platform string `json:"platform"`
	}
	b := build{version.String(), version.Commit(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	switch {
	case a.json:
		return json.NewEncoder(a.out).Encode(struct {
			build
			Formats map[string]int `json:"formats"`
		}{b, storedFormats})
	case a.csv:
		return render.StructCSV(a.out, b)
	}
	commit := ""
	if b.Commit != "" {
		commit = fmt.Sprintf("commit %.12s, ", b.Commit)
	}
	_, err := fmt.Fprintf(a.out, "assay %s (%s%s, %s)\n", b.Version, commit, b.Go, b.Platform)
	return err
}
