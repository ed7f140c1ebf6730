//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// The chain has few thieves, so listed more addresses, drawn at random, count as scams.
const screened, listed = 100_000, 10_000

func benchScreen(l *lab) error {
	return l.eachServed(func(s *served) error {
		addresses, err := s.randomAddresses(screened + listed)
		if err != nil {
			return err
		}
		list := filepath.Join(l.own, "addresses.txt")
		write := func(addresses []string) error {
			return os.WriteFile(list, []byte(strings.Join(addresses, "\n")), 0o600)
		}
		if err := write(addresses[:listed]); err != nil {
			return err
		}
		if _, err := l.assay("--data", s.data, "labels", "import", list, "--category", "scam", "--source", "drawn"); err != nil {
			return err
		}
		addresses = addresses[listed:]
		fmt.Printf("\nscreen of %d random addresses at 3 hops, with %d more listed, on %d transactions\n", len(addresses), listed, s.txs)
		err = latencies("one, with nothing prepared", addresses[len(addresses)-50:], func(address string) error {
			_, err := s.Screen(context.Background(), &assayv1.ScreenRequest{Subjects: []string{address}})
			return err
		})
		if err != nil {
			return err
		}
		first, err := s.Screen(context.Background(), &assayv1.ScreenRequest{Subjects: addresses[:1000]})
		if err != nil {
			return err
		}
		fmt.Printf("  preparing exposure    %.2f s\n", first.GetPrepareSeconds())
		began := time.Now()
		for one := range slices.Chunk(addresses[:2000], 1) {
			if _, err := s.Screen(context.Background(), &assayv1.ScreenRequest{Subjects: one}); err != nil {
				return err
			}
		}
		fmt.Printf("  one a call, gRPC      %.0f addresses a second\n", 2000/time.Since(began).Seconds())
		if err := write(addresses); err != nil {
			return err
		}
		m, err := l.assay("--data", s.data, "screen", "--file", list, "--json")
		fmt.Printf("  screen --file         %.0f addresses a second, the whole process; %d flagged\n",
			float64(len(addresses))/m.wall.Seconds(), strings.Count(string(m.stdout), `"verdict":"flagged"`))
		_, removed := l.assay("--data", s.data, "labels", "remove", "--source", "drawn")
		return errors.Join(err, removed)
	})
}
