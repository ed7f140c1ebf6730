//go:build linux

package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// lookUps is how many calls time each look-up.
const lookUps = 300

// sample is a chain, with the times of the features on it.
type sample struct {
	*chain
	name, labels string
	about        subjects
	floor        time.Duration
	cells        [interfaces]map[string]cell // by feature
}

// cell is one feature through one interface. It is zero if that was not timed.
type cell struct {
	median, p99 time.Duration
	anonymous   int64
	failed      bool
}

// benchFeatures times every feature through every interface, on a small, a large and a real chain.
func benchFeatures(l *lab) (failed error) {
	inputs, err := l.inputs()
	if err != nil {
		return err
	}
	kinds := []int{overGRPC, byCommand, overREST, onCluster}
	if _, err := exec.LookPath("temporal"); err != nil {
		kinds = kinds[:onCluster]
		l.skip("the cluster", "the program temporal is not on PATH; .ci/programs installs it")
	}
	for _, in := range inputs {
		if in.floor, err = l.floor(in.chain); err != nil {
			return err
		}
		for _, kind := range kinds {
			log.Printf("Timing the %s chain: %s", in.name, interfaceNames[kind])
			s, err := l.open(kind, in.path, filepath.Join(l.own, "session"))
			if err != nil {
				return err
			}
			in.cells[kind] = map[string]cell{}
			if err := errors.Join(s.timeFeatures(in, in.cells[kind]), s.close()); err != nil {
				failed = errors.Join(failed, fmt.Errorf("%s chain, %s: %w", in.name, interfaceNames[kind], err))
			}
		}
	}
	return errors.Join(failed, printFeatures(inputs))
}

// inputs gives the small chain, the large one and, if they are there, the real blocks.
func (l *lab) inputs() (inputs []*sample, err error) {
	for i, txs := range []int64{l.small(), l.large()} {
		c, err := l.chain(txs)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, &sample{chain: c, name: []string{"small", "large"}[i], labels: filepath.Join(c.path, "labels.csv")})
	}
	blocks := realData("mainnet", "run-831328")
	if _, err := os.Stat(blocks); errors.Is(err, os.ErrNotExist) {
		l.skip("the real blocks", "ASSAY_TEST_DATA does not name a folder with mainnet/run-831328")
		return inputs, nil
	}
	c, err := survey(blocks)
	return append(inputs, &sample{chain: c, name: "real", labels: realData("labels", "tagpacks")}), err
}

// timeFeatures goes on after a feature that fails, unless that is the scan.
func (s *session) timeFeatures(in *sample, cells map[string]cell) (failed error) {
	if err := s.settle(in.chain); err != nil {
		return err
	}
	var err error
	if cells[first.name], err = s.time(first, nil, 1); err != nil {
		return err
	}
	if _, err := s.command("labels", "import", in.labels); err != nil {
		return err
	}
	if in.about == nil {
		if in.about, err = s.drawOn(in.chain); err != nil {
			return err
		}
	}
	for _, f := range laterFeatures {
		if !s.only.MatchString(f.name) {
			continue
		}
		times := 1
		if slices.Contains(lookUpFeatures, f) {
			if times = lookUps; s.conn == nil {
				times = s.runs
			}
		}
		if cells[f.name], err = s.time(f, in.about, times); err != nil {
			log.Printf("%s: %v", f.name, err)
			failed = errors.Join(failed, errors.New(f.name+" failed"))
		}
	}
	return failed
}

// drawOn then starts the server again, so that the drawing leaves nothing cached.
func (s *session) drawOn(c *chain) (subjects, error) {
	if s.server == nil {
		return nil, errors.New("no subjects were drawn")
	}
	client := assayv1.NewGatewayServiceClient(s.conn)
	about, err := s.drawSubjects(client, c)
	if err == nil {
		err = errors.Join(addFindings(client, about), s.restart())
	}
	return about, err
}

func (s *session) time(f feature, about subjects, times int) (c cell, err error) {
	walls := make([]time.Duration, times)
	for n := range walls {
		m, err := s.run(f, about, n)
		if errors.Is(err, errAbsent) {
			return cell{}, nil
		} else if err != nil {
			return cell{failed: true}, err
		}
		walls[n], c.anonymous = m.wall, max(c.anonymous, m.anonymous)
	}
	if slices.Sort(walls); times == lookUps {
		c.p99 = walls[times*99/100]
	}
	c.median = median(walls)
	return c, nil
}
