package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) export() *cobra.Command {
	cmd := group("export", "Write the graph, its findings or a trace as files for other tools", "",
		a.exportAs("parquet", "Write a folder of Parquet files for each table", "--out tables"),
		a.exportAs("csv", "Write a CSV file for each table", "--out day --from 831328 --to 831471 --tables transactions,outputs"),
		a.exportAs("bitcoingraph", "Write the bitcoingraph files, for Neo4j's importer", "--out neo4j"),
		a.exportAs("tagpack", "Write findings as a GraphSense TagPack", "--out tags --kind mixer"),
		a.exportAs("graphml", "Write a trace as GraphML", "1Q2TWHE3GMdB6BZKafqwxXtWAWgFt5Jvm3 --hops 5 --out case"))
	cmd.Long = "Write one revision of the graph into a new or empty folder. export.json comes last, and says what the files cover."
	for _, format := range cmd.Commands() {
		cmd.Example = strings.TrimPrefix(cmd.Example+"\n"+format.Example, "\n")
	}
	return cmd
}

func (a *app) exportAs(format, short, example string) *cobra.Command {
	req := &assayv1.ExportRequest{Format: format}
	cmd := &cobra.Command{Use: format + " --out DIR", Short: short, Example: "  assay export " + format + " " + example, Args: cobra.NoArgs}
	flags := cmd.Flags()
	out := flags.String("out", "", "a new or empty `folder` for the files")
	required(cmd, "out")
	var complete func(c call) error
	if format == "graphml" {
		cmd.Use, cmd.Args, req.Trace = "graphml TXID:VOUT|TXID|ADDRESS --out DIR", cobra.ExactArgs(1), new(assayv1.TraceRequest)
		startAt := addTrace(flags, req.Trace)
		complete = func(c call) error { return startAt(c.args[0]) }
	} else {
		complete = addSelection(cmd, req)
	}
	cmd.RunE = a.calling(embedded.Read, func(c call) error {
		if err := complete(c); err != nil {
			return err
		}
		if *out == "" {
			return usageError{errors.New("--out must name a folder")}
		}
		if err := req.Validate(); err != nil {
			return usageError{err}
		}
		record, err := a.writeExport(c, req, *out)
		if err != nil {
			return err
		}
		for _, line := range cautions(record.GetTrace()) {
			fmt.Fprintln(a.stderr, "Warning:", line)
		}
		return printer(a, func(w io.Writer, r *assayv1.ExportRecord) {
			fmt.Fprintf(w, "Exported %s blocks %d to %d into %s.\n", r.GetNetwork(), r.GetFrom(), r.GetTo(), words.Plain(*out))
			for _, name := range slices.Sorted(maps.Keys(r.GetRows())) {
				fmt.Fprintf(w, "  %s\t%s\n", words.Plain(name), words.Count(r.GetRows()[name]))
			}
		})(record)
	})
	return cmd
}

// addSelection adds the flags that say what to export. The function that it returns completes req.
func addSelection(cmd *cobra.Command, req *assayv1.ExportRequest) func(call) error {
	flags := cmd.Flags()
	from := flags.Int64("from", 0, "the first `height` (default: the graph's)")
	to := flags.Int64("to", 0, "the last `height` (default: the graph's)")
	fromEnvironment(cmd, "from", "ASSAY_EXPORT_FROM") // ASSAY_FROM and ASSAY_TO are for scans
	fromEnvironment(cmd, "to", "ASSAY_EXPORT_TO")
	if req.Tabular() {
		flags.StringSliceVar(&req.Tables, "tables", nil, "only these `tables`: "+strings.Join(assayv1.ExportTables, ", "))
		offer(flags, "tables", assayv1.ExportTables...)
	}
	if req.GetFormat() != "bitcoingraph" {
		flags.StringSliceVar(&req.Kinds, "kind", nil, "the `kinds` of finding: "+strings.Join(assayv1.RuleFindingKinds, ", ")+" (default: the first two)")
		offer(flags, "kind", assayv1.RuleFindingKinds...)
	}
	return func(c call) error {
		req.From, req.To = from, given(c, "to", *to)
		for _, names := range [][]string{req.GetTables(), req.GetKinds()} {
			for i := range names {
				names[i] = strings.ToLower(strings.TrimSpace(names[i]))
			}
		}
		return nil
	}
}
