package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/datadir"
	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/labels/labelfile"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/simulate"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// demoChain is the folder, within the data folder, of the demo's blocks.
const demoChain = "demo-chain"

func (a *app) demo() *cobra.Command {
	var listen string
	var noServe bool
	cmd := &cobra.Command{
		Use: "demo", Short: "Simulate a chain, run the whole pipeline on it, and serve the web app", Args: cobra.NoArgs,
		Example: "  assay demo\n  assay demo --no-serve && assay findings --kind mixer",
		Long: "Simulate a small chain with mixers and CoinJoins in it, scan it, train a model on its labels,\nscore every transaction, explain the top scores, and serve the web app until Ctrl-C.\n\n" +
			"The demo never replaces a graph of other blocks, and the next scan of other blocks replaces the demo's.",
		RunE: a.calling(embedded.Work, func(c call) error {
			if a.server != "" {
				return usageError{errors.New("the demo runs on a data folder, not on a server")}
			}
			if !rpc.Loopback(listen) {
				return usageError{errors.New("the demo listens on loopback, such as 127.0.0.1:7400; `assay serve` can go beyond it")}
			}
			chain, err := a.runDemo(c)
			if err != nil || noServe || !a.forPeople() {
				return err
			}
			return a.serveDemo(c, chain, listen)
		}),
	}
	cmd.Flags().BoolVar(&noServe, "no-serve", false, "exit at the end, as with --json and --csv")
	cmd.Flags().StringVar(&listen, "listen", defaultListen, "the web app's `HOST:PORT`; if the default is taken, any free port")
	return cmd
}

// runDemo returns the folder of the demo's blocks.
func (a *app) runDemo(c call) (string, error) {
	dir, err := a.dataDir()
	if err != nil {
		return "", err
	}
	if err := datadir.Prepare(dir); err != nil {
		return "", err
	}
	chain, err := filepath.Abs(filepath.Join(dir, demoChain))
	if err != nil {
		return "", err
	}
	if err := a.writeDemoChain(c.ctx, chain); err != nil {
		return "", err
	}
	fmt.Fprintln(a.stderr, "The demo's chain is simulated.")
	if err := a.runScan(c, &assayv1.ScanRequest{Source: chain, Disposable: true}); err != nil {
		return "", err
	}
	if err := a.importDemoLabels(c, filepath.Join(chain, simulate.LabelsFile)); err != nil {
		return "", err
	}
	return chain, a.trainDemoModel(c)
}

// serveDemo gives up the folder, and takes it again as a server.
func (a *app) serveDemo(c call, chain, listen string) error {
	if err := errors.Join(a.out.Flush(), a.closers.Close()); err != nil {
		return err
	}
	p := new(process)
	p.Listen, p.Log, p.Tokens, p.RateLimit = listen, a.logger(), rpc.Tokens{}, defaultRate
	p.Paths.Sources = map[string]string{"demo": chain}
	err := a.serveFolder(c.ctx, p, true)
	if errors.Is(err, syscall.EADDRINUSE) && !c.flags.Changed("listen") {
		p.Listen = "127.0.0.1:0"
		return a.serveFolder(c.ctx, p, true)
	}
	return err
}

const (
	demoModel     = "demo"
	demoExplained = 10
)

// trainDemoModel trains once for each demo chain, and shows why its top score is so high.
func (a *app) trainDemoModel(c call) error {
	s, err := c.GetStatus(c.ctx, &assayv1.GetStatusRequest{})
	if err != nil {
		return err
	}
	var job *assayv1.Job
	if m, _ := c.GetModel(c.ctx, &assayv1.ModelRequest{Model: demoModel}); m.GetScoring().GetDigest() == s.GetDigest() {
		job, err = c.SubmitExplaining(c.ctx, &assayv1.ExplainTopRequest{Model: demoModel, Top: demoExplained})
	} else {
		job, err = c.SubmitTraining(c.ctx, &assayv1.TrainRequest{Kind: "gbt", Name: demoModel, Seed: 1, Explain: demoExplained})
	}
	if job, err = a.await(c, job, err); job == nil || !a.forPeople() {
		return err
	}
	list, err := c.ListExplanations(c.ctx, &assayv1.ListExplanationsRequest{Model: demoModel})
	for _, why := range list.GetExplanations()[:min(1, len(list.GetExplanations()))] {
		fmt.Fprintf(a.out, "  %s\n  %s\n  %s\n\n%s\n", a.command("models show "+demoModel), a.command("findings --kind score"),
			a.command("explain --model "+demoModel+" "+why.GetId()), strings.Join(why.GetAccount(), "\n"))
	}
	return err
}

// writeDemoChain leaves the whole chain in dir, or nothing.
func (a *app) writeDemoChain(ctx context.Context, dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	scratch, err := os.MkdirTemp(filepath.Dir(dir), demoChain+"-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if _, err := a.runSimulation(ctx, simulate.Options{Dir: scratch, Transactions: 100_000, Seed: 1}); err != nil {
		return err
	}
	return os.Rename(scratch, dir)
}

func (a *app) importDemoLabels(c call, path string) error {
	_, err := a.importLabels(c, []string{path}, labelfile.Options{Source: labels.DemoSource}, &assayv1.ImportLabelsRequest{Replace: true, Demo: true})
	return err
}
