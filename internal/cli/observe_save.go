package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/relays"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway"
)

// saveTimeout bounds one save, which an interrupt does not cut short.
const saveTimeout = 2 * time.Minute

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
	dir, err := a.dataDir()
	if err != nil {
		return nil, err
	}
	return func(records []relays.Record) error {
		folder := &embedded.Client{Dir: dir, Mode: embedded.Read, Log: a.logger()}
		return errors.Join(send(assayv1.NewGatewayServiceClient(folder), records), folder.Close())
	}, a.prepareFolder()
}
