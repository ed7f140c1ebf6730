// Package progress shows how far a long command has come: as one bar on a terminal, and as
// occasional plain lines in a pipe or a log.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

const (
	barInterval  = 100 * time.Millisecond
	lineInterval = 5 * time.Second
	defaultWidth = 80
)

// Display reports one stage at a time. It is safe for concurrent use.
type Display struct {
	w     io.Writer
	width func() int // nil unless w is a terminal
	now   func() time.Time

	mu      sync.Mutex
	stage   stage
	shownAt time.Time
	drawn   int // columns that the bar covers now
	closed  bool
}

// New returns a Display that writes to w, with a bar if w is a terminal.
func New(w io.Writer) *Display {
	d := &Display{w: w, now: time.Now}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		d.width = func() int {
			if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
				return width
			}
			return defaultWidth
		}
	}
	return d
}

// Update reports that done of total units of the named stage are finished. The unit is
// "bytes" or a plural noun, and total is 0 if unknown. What is done at a stage's first update
// does not count toward its rate. Calls may be frequent: most print nothing.
func (d *Display) Update(name string, done, total int64, unit string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return
	}
	now := d.now()
	began := d.shownAt.IsZero() || name != d.stage.name
	if began || unit != d.stage.unit || done < d.stage.baseline {
		d.stage = stage{name: name, unit: unit, baseline: done, since: now}
	}
	ended := done == total && d.stage.done != done
	d.stage.done, d.stage.total = done, total

	switch waited := now.Sub(d.shownAt); {
	case d.width != nil && (began || ended || waited >= barInterval):
		d.draw(now)
	case d.width == nil && (began || waited >= lineInterval):
		fmt.Fprintln(d.w, d.stage.line(now))
	default:
		return
	}
	d.shownAt = now
}

// Note prints a line of its own, above the bar.
func (d *Display) Note(line string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	hadBar := d.drawn > 0
	d.erase()
	fmt.Fprintln(d.w, printable(strings.TrimRight(line, "\r\n")))
	if hadBar {
		d.draw(d.now())
	}
}

// Clear removes the bar until the next update.
func (d *Display) Clear() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.erase()
}

// Close removes the bar, so that results start on a clean line. Later updates are ignored.
func (d *Display) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.erase()
	d.closed = true
}

// draw needs only a carriage return, which every terminal knows. It leaves the last column
// free, because some terminals wrap when that is written.
func (d *Display) draw(now time.Time) {
	columns := d.width() - 1
	bar := d.stage.bar(now, columns)
	fmt.Fprintf(d.w, "\r%-*s", min(d.drawn, columns), bar)
	d.drawn = utf8.RuneCountInString(bar)
}

func (d *Display) erase() {
	if d.drawn > 0 {
		fmt.Fprintf(d.w, "\r%*s\r", min(d.drawn, d.width()-1), "")
		d.drawn = 0
	}
}

// printable keeps text such as a file name from moving the cursor or forging a line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
