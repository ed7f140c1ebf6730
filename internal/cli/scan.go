package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway"
	"github.com/assay-btc/assay/services/parser/source/node"
	"github.com/assay-btc/assay/services/trainer/pipeline"
)

func (a *app) scan() *cobra.Command {
	req := new(assayv1.ScanRequest)
	var from, to int64
	var explain int32
	var rangeSize, kind string
	cmd := &cobra.Command{
		Use: "scan SOURCE", Short: "Scan blocks into the graph, and run the detectors", Args: cobra.ExactArgs(1),
		Long: "Scan blocks into the graph, and run the detectors.\n\n" +
			"SOURCE is a Bitcoin Core data folder or its blocks/, one blk file, a folder of raw or hex blocks,\n" +
			"or the URL of a node: Bitcoin Core or btcd.\n" +
			"With --server it is the name of one of the server's sources.\n" +
			"A second scan adds only what is new, and a scan that was stopped goes on where it was.",
		Example: "  assay scan ~/.bitcoin\n  assay scan http://127.0.0.1:8332 --node-cookie ~/.bitcoin/.cookie\n  assay scan ~/.bitcoin --follow\n  assay scan ~/.bitcoin --from 830000 --to 831000\n  assay scan ~/.bitcoin --rescan --set mixer.min_length=40",
		RunE: a.submitting(func(c call) (err error) {
			req.From = given(c, "from", from)
			req.To = given(c, "to", to)
			if c.flags.Changed("shards") && req.GetShards() < 1 {
				return usageError{errors.New("--shards must be at least 1")}
			}
			if rangeSize != "" {
				size, err := humanize.ParseBytes(rangeSize)
				if req.RangeBytes = int64(size); err != nil {
					return usageError{errors.New("--range-size takes a size such as 40MB")}
				}
			}
			if req.Source = c.args[0]; kind != "" {
				req.Train = &assayv1.TrainRequest{Kind: strings.ToLower(kind), Seed: 1, Explain: explain}
			} else if explain != 0 {
				return usageError{errors.New("--explain goes with --train; `assay explain --top` explains a stored model's scores")}
			}
			if err := gateway.CheckScan(req); err != nil {
				return usageError{err}
			}
			if req.Source, err = a.placeSource(req.GetSource()); err != nil {
				return err
			}
			if _, err := os.Stat(req.GetSource()); err != nil && a.server == "" && !node.Is(req.GetSource()) { // before a typing mistake makes a data folder
				return fmt.Errorf("cannot read the source: %w", err)
			}
			return a.runScan(c, req)
		}),
	}
	flags := cmd.Flags()
	flags.Int64Var(&from, "from", 0, "the first `height` (default: the graph's own, or the source's lowest)")
	flags.Int64Var(&to, "to", 0, "the last `height` (default: the source's tip)")
	flags.StringVar(&req.Network, "network", "", "mainnet, testnet3, testnet4, signet or regtest, where the source leaves it open")
	flags.Int32Var(&req.Shards, "shards", 0, "how many shards a first scan or a rescan makes (default: as before, or 4)")
	flags.BoolVar(&req.Rescan, "rescan", false, "build the graph anew beside the old one, then switch")
	flags.BoolVar(&req.Follow, "follow", false, "keep running, and add each new block")
	flags.StringVar(&kind, "train", "", "then train this `kind` of model on the labels, and score every transaction")
	flags.Int32Var(&explain, "explain", 0, "then explain this many of the top scores")
	flags.StringVar(&rangeSize, "range-size", "", "the `size` of the blocks in one task (default: from the source's size)")
	flags.StringToStringVar(&req.Settings, "set", nil, "change a `setting=value`; status --json lists them")
	offer(flags, "network", networks...)
	offer(flags, "train", pipeline.Kinds()...)
	return detachable(cmd)
}

func (a *app) runScan(c call, req *assayv1.ScanRequest) error {
	start := time.Now()
	job, err := c.SubmitScan(c.ctx, req)
	if job, err = a.await(c, job, err); job == nil {
		return err
	}
	s, err := c.GetStatus(c.ctx, &assayv1.GetStatusRequest{})
	if err != nil {
		return err
	}
	if job.GetBlocksRemoved() > 0 {
		fmt.Fprintf(a.stderr, "The chain has forked: rolled back %s.\n", words.Counted(job.GetBlocksRemoved(), "block"))
	}
	fmt.Fprintf(a.stderr, "Added %s in %.1f s.\n", words.Counted(job.GetBlocksAdded(), "block"), time.Since(start).Seconds())
	if err := printer(a, showStatus)(s); err != nil || !a.forPeople() {
		return err
	}
	if job.Model != nil {
		fmt.Fprintln(a.out)
		if err := a.printModel(c, job.GetModel(), ""); err != nil {
			return err
		}
	}
	fmt.Fprintf(a.out, "\nNext:\n  %s\n  %s\n  %s\n", a.command("findings --kind mixer"), a.command("findings --kind coinjoin"), a.command(fmt.Sprint("block ", s.GetHeight())))
	return nil
}
