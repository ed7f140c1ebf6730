//go:build linux

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"google.golang.org/grpc"

	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/simulate"
	"github.com/assay-btc/assay/internal/simulate/truth"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// served is `assay serve` on a scanned chain with its labels, and a gRPC client of it.
type served struct {
	assayv1.GatewayServiceClient
	*chain
	truth *truth.Truth
	data  string

	address, token string
	conn           *grpc.ClientConn
	process        *exec.Cmd
}

// scanned gives a chain's store with its labels, made once a run.
func (l *lab) scanned(c *chain) (string, error) {
	data := filepath.Join(l.own, fmt.Sprint("data-", c.txs))
	if _, err := os.Stat(data); err == nil {
		return data, nil
	}
	if _, err := l.assay("--data", data, "scan", c.path); err != nil {
		return "", err
	}
	syscall.Sync()
	_, err := l.assay("--data", data, "labels", "import", filepath.Join(c.path, "labels.csv"))
	return data, err
}

// eachServed runs a suite on each size of chain.
func (l *lab) eachServed(suite func(*served) error) error {
	for _, txs := range l.sizes {
		s, err := l.serve(txs)
		if err != nil {
			return err
		}
		if err := errors.Join(suite(s), s.stop()); err != nil {
			return err
		}
	}
	return nil
}

var ready = regexp.MustCompile(`"ready".*"address":"(.+?)"`)

func (l *lab) serve(txs int64) (*served, error) {
	c, err := l.chain(txs)
	if err != nil {
		return nil, err
	}
	data, err := l.scanned(c)
	if err != nil {
		return nil, err
	}
	return l.serveOn(c, data)
}

func (l *lab) serveOn(c *chain, data string) (*served, error) {
	planted, err := simulate.ReadTruth(c.path)
	if err != nil {
		return nil, err
	}
	s, err := l.start(data)
	if err == nil {
		s.chain, s.truth = c, planted
	}
	return s, err
}

// start gives a server that knows of no chain.
func (l *lab) start(data string, flags ...string) (*served, error) {
	s := &served{data: data}
	s.process = exec.Command(l.binary(), append([]string{"--data", data, "serve", "--listen", "127.0.0.1:0", "--rate-limit", "0"}, flags...)...)
	log, err := s.process.StderrPipe()
	if err = errors.Join(err, s.process.Start()); err != nil {
		return nil, err
	}
	var said strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(log, &said)); s.address == "" && lines.Scan(); {
		if match := ready.FindStringSubmatch(lines.Text()); match != nil {
			s.address = match[1]
		}
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	token, err := os.ReadFile(filepath.Join(s.data, "token"))
	if s.token = string(bytes.TrimSpace(token)); err == nil && s.address != "" {
		s.conn, err = rpc.Dial(s.address, s.token, rpc.TLSFiles{}, 1)
	}
	if s.conn == nil {
		return nil, errors.Join(fmt.Errorf("assay serve did not start:\n%s", &said), err, s.stop())
	}
	s.GatewayServiceClient = assayv1.NewGatewayServiceClient(s.conn)
	return s, nil
}

// stop may be called again.
func (s *served) stop() error {
	if s.process.ProcessState != nil {
		return nil
	}
	if s.conn != nil {
		s.conn.Close()
	}
	return errors.Join(s.process.Process.Signal(syscall.SIGTERM), s.process.Wait())
}

// randomAddresses draws about n of the chain's addresses, in random order.
func (s *served) randomAddresses(n int) (addresses []string, err error) {
	random := rand.New(rand.NewPCG(s.truth.Seed, 0))
	err = s.truth.EachHolding(func(h truth.Holding) error {
		if random.Int64N(s.truth.Totals.Addresses) < int64(n) && h.Address() != "" {
			addresses = append(addresses, h.Address())
		}
		return nil
	})
	random.Shuffle(len(addresses), func(i, j int) { addresses[i], addresses[j] = addresses[j], addresses[i] })
	return addresses, err
}
