//go:build linux

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/assay-btc/assay/internal/disk"
	"github.com/assay-btc/assay/internal/simulate"
	"github.com/assay-btc/assay/services/parser/source"
)

// lab is the binary, the chains and the scratch space of one run.
type lab struct {
	dir   string
	own   string // a folder in dir for this run alone
	sizes []int64
	seed  uint64
	runs  int
	warm  bool

	blocks         int
	interpreter    string
	iterate, built string
	part           int
	only           *regexp.Regexp
	shape          string
	skipped        string
	// binary builds Assay on its first call, and gives its path.
	binary func() string
}

// bytesPerTx is the disk that a chain, its store and the shuffle take together.
const bytesPerTx = 1200

func (l *lab) prepare() {
	if l.seed == 0 {
		l.seed = rand.Uint64N(1e9)
	}
	fmt.Printf("Simulated chains of seed %d, %d cores, cold cache: %t, median of %d runs\n", l.seed, runtime.NumCPU(), !l.warm, l.runs)
	l.binary = sync.OnceValue(func() string {
		if l.built != "" {
			return l.built
		}
		path := filepath.Join(l.own, "assay")
		build := exec.Command("go", "build", "-o", path, "github.com/assay-btc/assay/cmd/assay")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		_ = build.Run() // it has said what is wrong, and running the path fails
		return path
	})
}

func (l *lab) large() int64 { return l.sizes[len(l.sizes)-1] }

func (l *lab) small() int64 {
	if len(l.sizes) == 1 {
		return max(l.large()/40, 20_000)
	}
	return l.sizes[0]
}

func (l *lab) skip(what, why string) { l.skipped += fmt.Sprintf("Skipped %s: %s.\n", what, why) }

// realData is a path in the tests' real data.
func realData(path ...string) string {
	return filepath.Join(cmp.Or(os.Getenv("ASSAY_TEST_DATA"), filepath.Join("..", "shared", "data")), filepath.Join(path...))
}

// chain is a chain on disk.
type chain struct {
	*source.Plan
	path  string
	txs   int64
	files []string
	bytes int64 // of the blk files
}

func (l *lab) chain(txs int64) (*chain, error) {
	return l.simulated(simulate.Options{Transactions: txs})
}

func (l *lab) simulated(o simulate.Options) (*chain, error) {
	txs := o.Transactions
	o.Dir, o.Seed = filepath.Join(l.dir, fmt.Sprintf("chain-%d-%d", txs, l.seed)), l.seed
	if o.Dense {
		o.Dir += "-dense"
	}
	if o.NoXOR {
		o.Dir += "-plain"
	}
	if _, err := os.Stat(o.Dir); err != nil {
		if free, err := disk.Free(l.dir); err != nil || free < uint64(txs*bytesPerTx) {
			return nil, fmt.Errorf("%d transactions need %d GB free in %s", txs, txs*bytesPerTx/1e9, l.dir)
		}
		if _, err := simulate.Run(context.Background(), o); err != nil {
			return nil, err
		}
	}
	c, err := survey(o.Dir)
	c.txs = txs
	return c, err
}

func survey(path string) (c *chain, err error) {
	c = new(chain)
	if c.path, err = filepath.Abs(path); err != nil {
		return c, err
	}
	if c.Plan, err = source.Survey(context.Background(), source.Request{Path: c.path, From: -1, To: -1}, nil); err != nil {
		return c, err
	}
	for _, at := range c.Blocks {
		c.files = append(c.files, filepath.Join(c.Dir, at.File))
	}
	slices.Sort(c.files)
	c.files = slices.Compact(c.files)
	for _, file := range c.files {
		c.bytes += disk.Used(file)
	}
	return c, nil
}

// settle finishes earlier writes and, unless the run is warm, drops the chain
// from the page cache.
func (l *lab) settle(c *chain) error {
	unix.Sync()
	for _, name := range c.files {
		f, err := os.Open(name)
		if err == nil && !l.warm {
			err = unix.Fadvise(int(f.Fd()), 0, 0, unix.FADV_DONTNEED)
		}
		if f.Close(); err != nil {
			return err
		}
	}
	return nil
}

// measured is one run of a process.
type measured struct {
	wall, cpu      time.Duration
	anonymous      int64 // peak resident anonymous memory, sampled every 20 ms
	written        int64 // by write calls, so without Badger's mapped files; sampled too
	stdout, stderr []byte
}

func (m measured) decode(into any) error { return json.Unmarshal(m.stdout, into) }

var rssAnon, wchar = regexp.MustCompile(`RssAnon:\s*(\d+)`), regexp.MustCompile(`wchar:\s*(\d+)`)

func (l *lab) assay(args ...string) (m measured, err error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(l.binary(), args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return m, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for tick := time.Tick(20 * time.Millisecond); ; {
		select {
		case <-tick:
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			if match := rssAnon.FindSubmatch(status); match != nil {
				kib, _ := strconv.ParseInt(string(match[1]), 10, 64)
				m.anonymous = max(m.anonymous, kib<<10)
			}
			io, _ := os.ReadFile(fmt.Sprintf("/proc/%d/io", cmd.Process.Pid))
			if match := wchar.FindSubmatch(io); match != nil {
				m.written, _ = strconv.ParseInt(string(match[1]), 10, 64)
			}
		case err := <-ended:
			m.stderr = stderr.Bytes()
			m.wall, m.cpu, m.stdout = time.Since(start), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), stdout.Bytes()
			if err != nil {
				err = fmt.Errorf("assay %v: %w\n%s", args, err, &stderr)
			}
			return m, err
		}
	}
}

func median[T ~int64](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func ratio[T ~int64](a, b T) float64 { return float64(a) / float64(b) }
