package progress

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/assay-btc/assay/internal/words"
)

const (
	minBar = 10
	maxBar = 30
	// figuresRoom is kept free for the figures, so that the bar holds still while they change.
	figuresRoom = 48
	// warmUp is the time before which a rate would be mostly noise.
	warmUp = 250 * time.Millisecond
)

// stage is the state of the work in hand, and its wording.
type stage struct {
	name, unit  string
	done, total int64
	baseline    int64 // what was done at the time since
	since       time.Time
}

// figures are a stage's numbers in words. Each is empty while it is unknown.
type figures struct {
	percent, amount, rate, left string
}

func (s stage) fraction() float64 {
	return max(0, min(1, float64(s.done)/float64(s.total)))
}

func (s stage) figures(now time.Time) figures {
	var f figures
	noun := ""
	if s.unit != "bytes" && s.unit != "" {
		noun = " " + s.unit
	}
	switch {
	case s.total == 1: // one piece of work has no fraction or rate to show
		return f
	case s.total > 0:
		f.percent = fmt.Sprintf("%d%%", 100*max(0, min(s.done, s.total))/s.total)
		f.amount = s.quantity(s.done) + " of " + s.quantity(s.total) + noun
	case s.done > 0:
		f.amount = s.quantity(s.done) + noun
	}
	elapsed := now.Sub(s.since)
	if elapsed < warmUp || s.done <= s.baseline {
		return f
	}
	rate := float64(s.done-s.baseline) / elapsed.Seconds()
	if rate < 10 && s.unit != "bytes" {
		f.rate = fmt.Sprintf("%.2g%s/s", rate, noun)
	} else {
		f.rate = s.quantity(int64(rate)) + noun + "/s"
	}
	if s.done < s.total {
		f.left = timeLeft(float64(s.total-s.done) / rate)
	}
	return f
}

func (s stage) quantity(n int64) string {
	if s.unit == "bytes" {
		return humanize.Bytes(uint64(max(n, 0)))
	}
	return words.Count(n)
}

func timeLeft(seconds float64) string {
	switch s := int64(min(seconds, 1e9) + 0.5); {
	case s < 60:
		return fmt.Sprintf("%ds left", max(s, 1))
	case s < 3600:
		return fmt.Sprintf("%dm%02ds left", s/60, s%60)
	default:
		return fmt.Sprintf("%dh%02dm left", s/3600, s/60%60)
	}
}

// line is the form for a log.
func (s stage) line(now time.Time) string {
	f := s.figures(now)
	return join(": ", s.name, join(", ", f.percent, f.amount, f.rate, f.left))
}

// bar is the form for a terminal. To fit in columns it gives up the amount, then the bar
// itself, then the rate.
func (s stage) bar(now time.Time, columns int) string {
	f := s.figures(now)
	gauge := ""
	if s.total > 1 {
		size := max(minBar, min(maxBar, columns-utf8.RuneCountInString(s.name)-figuresRoom))
		gauge = fmt.Sprintf("[%-*s]", size, strings.Repeat("=", int(s.fraction()*float64(size))))
	}
	var text []rune
	for _, parts := range [][]string{
		{s.name, gauge, f.percent, f.amount, f.rate, f.left},
		{s.name, gauge, f.percent, f.rate, f.left},
		{s.name, f.percent, f.rate, f.left},
		{s.name, f.percent, f.left},
	} {
		if text = []rune(join("  ", parts...)); len(text) <= columns {
			break
		}
	}
	return string(text[:min(len(text), columns)])
}

// join skips empty parts.
func join(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return printable(strings.Join(kept, separator))
}
