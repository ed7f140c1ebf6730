package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/datadir"
	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/relays"
	"github.com/assay-btc/assay/internal/relays/logfile"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway"
)

// reportedRows is how many bad rows of a log are named.
const reportedRows = 10

// lifetime is a flag for a duration, which may be in days.
type lifetime time.Duration

func (l *lifetime) String() string { return fmt.Sprintf("%gd", time.Duration(*l).Hours()/24) }
func (l *lifetime) Type() string   { return "duration" }

func (l *lifetime) Set(text string) error {
	d, err := time.ParseDuration(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		d = time.Duration(days) * 24 * time.Hour
	}
	if *l = lifetime(d); err != nil {
		return errors.New("write it as 14d or 36h")
	}
	return l.request().Validate()
}

func (l *lifetime) request() *assayv1.ImportRelaysRequest {
	return &assayv1.ImportRelaysRequest{KeepSeconds: new(int64(time.Duration(*l) / time.Second))}
}

func (l *lifetime) addFlag(cmd *cobra.Command) {
	cmd.Flags().Var(l, "keep", "how long after it was seen a record expires")
	fromEnvironment(cmd, "keep", "ASSAY_OBSERVE_KEEP")
}

// sendRelays makes one call even for no records, and adds the answers to sum.
func sendRelays(ctx context.Context, client assayv1.GatewayServiceClient, records []relays.Record, keep lifetime, sum *assayv1.ImportRelaysResponse) error {
	for req := keep.request(); ; {
		n := min(len(records), assayv1.MaxRelays/2)
		req.Records = graph.Column(records[:n], gateway.RelayMessage)
		answer, err := client.ImportRelays(ctx, req)
		sum.Imported, sum.Known, sum.Expired = sum.Imported+answer.GetImported(), sum.Known+answer.GetKnown(), sum.Expired+answer.GetExpired()
		if records = records[n:]; err != nil || len(records) == 0 {
			return err
		}
	}
}

// relaySaver holds a data folder only while it saves, so that other commands can own it in between.
func (a *app) relaySaver(ctx context.Context, keep lifetime) (func([]relays.Record) error, error) {
	send := func(client assayv1.GatewayServiceClient, records []relays.Record) error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
		defer cancel()
		return sendRelays(ctx, client, records, keep, new(assayv1.ImportRelaysResponse))
	}
	if a.server != "" {
		client, err := a.connect(embedded.Read)
		return func(records []relays.Record) error { return send(client, records) }, err
	}
	dir, err := a.preparedFolder()
	return func(records []relays.Record) error {
		folder := &embedded.Client{Dir: dir, Mode: embedded.Read, Log: a.logger()}
		return errors.Join(send(assayv1.NewGatewayServiceClient(folder), records), folder.Close())
	}, err
}

func (a *app) preparedFolder() (string, error) {
	dir, err := a.dataDir()
	if err != nil {
		return "", err
	}
	return dir, datadir.Prepare(dir)
}

func (a *app) observeImport() *cobra.Command {
	var listener string
	keep := lifetime(relays.DefaultKeep)
	cmd := &cobra.Command{
		Use: "import FILE...", Short: "Import listeners' logs", Args: cobra.MinimumNArgs(1),
		Long: "Import tables with the columns txid, peer and seen, and if known peers and listener, one file after another.\n" +
			"Bad rows are reported and skipped. Importing a log again adds only what is new.",
		RunE: a.calling(embedded.Read, func(c call) error {
			if _, err := relays.ParseListener(listener); err != nil && c.flags.Changed("listener") {
				return usageError{err}
			}
			sum := new(assayv1.ImportRelaysResponse)
			for i, path := range c.args {
				if err := a.importLog(c, path, listener, keep, sum); err != nil && i > 0 {
					return fmt.Errorf("%s: %w (the files before it are imported)", path, err)
				} else if err != nil {
					return fmt.Errorf("%s: %w", path, err)
				}
			}
			return printer(a, func(w io.Writer, r *assayv1.ImportRelaysResponse) {
				fmt.Fprintf(w, "Imported\t%s\nKnown already\t%s\nExpired\t%s\nSkipped\t%s\n", words.Count(r.GetImported()), words.Count(r.GetKnown()), words.Count(r.GetExpired()), words.Count(r.GetSkipped()))
			})(sum)
		}),
	}
	cmd.Flags().StringVar(&listener, "listener", "", "the `name` for rows that give none (default: the file's name)")
	keep.addFlag(cmd)
	return cmd
}

func (a *app) importLog(c call, path, listener string, keep lifetime, sum *assayv1.ImportRelaysResponse) error {
	skipped := 0
	records, err := logfile.Read(path, cmp.Or(listener, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))), time.Now(), func(line int, why error) {
		if skipped++; skipped <= reportedRows {
			fmt.Fprintf(a.stderr, "Skipped %s, line %d: %v\n", words.Plain(path), line, why)
		}
	})
	if sum.Skipped += int64(skipped); err != nil {
		return err
	} else if len(records) == 0 && skipped > 0 {
		return errors.New("there is no good row")
	}
	if a.server == "" {
		if _, err := a.preparedFolder(); err != nil {
			return err
		}
	}
	// In order of time, a call rewrites at most one hour of the last.
	slices.SortFunc(records, func(a, b relays.Record) int { return cmp.Compare(a.Seen, b.Seen) })
	return sendRelays(c.ctx, c, records, keep, sum)
}
