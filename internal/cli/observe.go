package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/relays"
	"github.com/assay-btc/assay/internal/relays/listen"
	"github.com/assay-btc/assay/internal/relays/logfile"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/words"
)

func (a *app) observe() *cobra.Command {
	var peers []string
	var name, chain, log string
	var every time.Duration
	keep := lifetime(relays.DefaultKeep)
	cmd := &cobra.Command{
		Use: "observe --peer HOST:PORT...", Short: "Record which peer first announces each transaction",
		Long: "Listen to the peers that you name, and to no others, until interrupted. Where one peer is first for an\n" +
			"entity's spends, `assay entity` shows a network hint: a lead, not proof.\n\n" +
			"Network addresses are personal data. Only operators see the records, no backup has them, and they expire.",
		Example: "  assay observe --peer 192.0.2.1:8333 --peer 192.0.2.2:8333 --peer 192.0.2.3:8333\n" +
			"  assay observe --peer 192.0.2.1:8333,192.0.2.2:8333 --listener oslo --log oslo.csv\n  assay observe import oslo.csv",
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, more []string) (err error) {
			l := new(listen.Listener)
			if len(peers) == 0 {
				return usageError{errors.New("name the peers with --peer HOST:PORT, or choose import, list or remove")}
			}
			if peers, err = parsePeers(append(peers, more...)); err != nil {
				return usageError{err}
			}
			var badName error
			l.Name, badName = relays.ParseListener(name)
			if l.Params, err = network.Params(chain); every <= 0 {
				err = errors.New("--every must be above 0")
			}
			if log != "" && cmd.Flags().Changed("keep") {
				err = errors.New("a log file does not expire; give --keep when you import it")
			}
			if err = errors.Join(err, badName); err != nil {
				return usageError{err}
			}
			save := func(records []relays.Record) error { return logfile.Append(log, records) }
			if log == "" {
				if save, err = a.relaySaver(cmd.Context(), keep); err != nil {
					return err
				}
			}
			if err := save(nil); err != nil { // before any peer is dialled
				return err
			}
			return a.listen(cmd.Context(), l, peers, every, save)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&peers, "peer", nil, "a node to listen to, as `HOST:PORT`; there is no default")
	flags.StringVar(&chain, "network", "mainnet", "the peers' `network`: mainnet, testnet3, testnet4, signet or regtest")
	offer(flags, "network", networks...)
	flags.StringVar(&name, "listener", "local", "this listener's `name`, which no other may have")
	flags.StringVar(&log, "log", "", "add the records to this CSV `file` instead of storing them")
	flags.DurationVar(&every, "every", 30*time.Second, "how often to save")
	keep.addFlag(cmd)
	cmd.AddCommand(a.observeImport(), a.observeList(), a.observeRemove())
	return cmd
}

func parsePeers(texts []string) (peers []string, err error) {
	if len(texts) > relays.MaxPeers {
		return nil, fmt.Errorf("name at most %d peers", relays.MaxPeers)
	}
	for i, text := range texts {
		peer, err := relays.ParsePeer(text)
		if _, _, noPort := net.SplitHostPort(peer); cmp.Or(err, noPort) != nil {
			return nil, fmt.Errorf("peer %d is not HOST:PORT, such as 192.0.2.1:8333 or [2001:db8::1]:8333", i+1)
		}
		if at := slices.Index(peers, peer); at >= 0 {
			return nil, fmt.Errorf("peers %d and %d are the same", at+1, i+1)
		}
		peers = append(peers, peer)
	}
	return peers, nil
}

// listen names peers by number, since what it says may be kept in a log.
func (a *app) listen(ctx context.Context, l *listen.Listener, peers []string, every time.Duration, save func([]relays.Record) error) error {
	var mu sync.Mutex
	say := func(format string, args ...any) {
		mu.Lock()
		defer mu.Unlock()
		fmt.Fprintln(a.stderr, words.Plain(fmt.Sprintf(format, args...)))
	}
	if len(peers) < relays.Default.MinPeers {
		say("A lone peer is always first, so these records can give no hint.")
	}
	l.Report = func(peer int, problem error) {
		if problem != nil {
			say("Peer %d will be tried again: %v.", peer+1, problem)
		} else {
			say("Peer %d is connected.", peer+1)
		}
	}
	ended := make(chan struct{})
	go func() { l.Run(ctx, peers); close(ended) }()
	var total int64
	for tick, last := time.Tick(every), false; !last; {
		select {
		case <-tick:
		case <-ended:
			last = true
		}
		saved, dropped, err := l.Flush(save)
		if total += int64(saved); dropped > 0 {
			say("Lost %s: too many were waiting to be saved.", words.Counted(dropped, "record"))
		}
		if err != nil && last {
			return fmt.Errorf("the last records were not saved: %w", err)
		} else if err != nil {
			say("The records wait in memory, as they cannot be saved now: %s", rpc.Message(err))
		}
	}
	say("Recorded %s.", words.Counted(total, "transaction"))
	return nil
}
