package progress

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// rig is a Display with a clock that the test moves. A width of 0 means a pipe.
type rig struct {
	*Display
	out   strings.Builder
	clock time.Time
}

func newRig(width int) *rig {
	r := &rig{clock: time.Unix(1e9, 0)}
	r.Display = New(&r.out)
	r.now = func() time.Time { return r.clock }
	if width > 0 {
		r.width = func() int { return width }
	}
	return r
}

func (r *rig) wait(d time.Duration) { r.clock = r.clock.Add(d) }

// wantScreen compares the rows that a terminal would show.
func (r *rig) wantScreen(t *testing.T, want ...string) {
	t.Helper()
	var rows []string
	for line := range strings.SplitSeq(r.out.String(), "\n") {
		row := ""
		for text := range strings.SplitSeq(line, "\r") {
			row = text + row[min(len(text), len(row)):]
		}
		rows = append(rows, strings.TrimRight(row, " "))
	}
	if !slices.Equal(rows, want) {
		t.Errorf("screen:\n got %q\nwant %q", rows, want)
	}
}

func TestPlainLines(t *testing.T) {
	r := newRig(0)
	r.Update("plan", 0, 0, "files")
	for done := range int64(700) {
		r.Update("parse", done*1e6, 2e9, "bytes")
		r.wait(10 * time.Millisecond)
	}
	r.Note("skipped a\x1b[2J\nb.dat\n")
	r.Update("join", 0, 1200, "partitions")
	r.wait(10 * time.Second)
	r.Update("join", 2, 1200, "partitions")
	r.Update("cluster", 0, 1, "tasks")
	r.Close()
	want := `plan
parse: 0%, 0 B of 2.0 GB
parse: 25%, 500 MB of 2.0 GB, 100 MB/s, 15s left
skipped a [2J b.dat
join: 0%, 0 of 1,200 partitions
join: 0%, 2 of 1,200 partitions, 0.2 partitions/s, 1h39m left
cluster
`
	if got := r.out.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestBarOfAResumedStage(t *testing.T) {
	r := newRig(80)
	r.Update("parse", 400e6, 1e9, "bytes")
	r.wait(20 * time.Second)
	r.Update("parse", 500e6, 1e9, "bytes")
	const bar = "parse  [=============             ]  50%  5.0 MB/s  1m40s left"
	r.wantScreen(t, bar)

	r.Note("torn block")
	r.wantScreen(t, "torn block", bar)
	r.Update("publish", 0, 0, "")
	r.wantScreen(t, "torn block", "publish")
	r.Close()
	r.Update("late", 1, 2, "blocks")
	r.wantScreen(t, "torn block", "")
}

func TestBarNeverWraps(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	amount := func() int64 { return rng.Int64N(1<<rng.IntN(50)) - 1 }
	for width := 1; width <= 160; width++ {
		r := newRig(width)
		name, unit := strings.Repeat("s", rng.IntN(40)), []string{"bytes", "transactions"}[rng.IntN(2)]
		for range 20 {
			r.Update(name, amount(), amount(), unit)
			r.wait(time.Second)
		}
		r.Close()
		for text := range strings.SplitSeq(r.out.String(), "\r") {
			if len(text) >= width || strings.Contains(text, "\n") {
				t.Fatalf("%q does not fit in %d columns", text, width)
			}
		}
		r.wantScreen(t, "")
	}
}
