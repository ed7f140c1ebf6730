package elliptic

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay-btc/assay/internal/parallel"
)

const (
	// pieceBytes is how much text one goroutine parses, and the longest line.
	pieceBytes = 1 << 20
	maxStep    = 1_000_000
)

// reading is a value before it is cut to float32, and the power of ten of its last digit.
type reading struct {
	value float64
	digit int
}

// featureRow is what a row has besides its columns.
type featureRow struct {
	line  int
	id    uint64
	step  int32
	known [quantities]reading
}

// piece is some consecutive rows of the features file.
type piece struct {
	rows []featureRow
	x    []float32
	err  error
}

// readFeatures parses the file in pieces, side by side, and never holds all its text.
func readFeatures(ctx context.Context, path string) (pieces []*piece, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	texts := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	texts.Buffer(make([]byte, 2*pieceBytes), 2*pieceBytes)
	texts.Split(wholeLines)
	group, failed := parallel.NewGroup(ctx, runtime.GOMAXPROCS(0)+1)
	for line := 1; failed.Err() == nil && texts.Scan(); {
		p, text, first, top := &piece{}, texts.Text(), line, pieces == nil
		if !strings.Contains(text, "\n") {
			text = strings.ReplaceAll(text, "\r", "\n")
		}
		lines := strings.Count(text, "\n")
		pieces, line = append(pieces, p), line+lines
		group.Go(func() error {
			p.err = p.parse(text, first, top)
			return p.err
		})
	}
	_ = group.Wait() // the first error in the file is reported, not the first in time
	for _, p := range pieces {
		if p.err != nil {
			return nil, fmt.Errorf("%s: %w", path, p.err)
		}
	}
	if err := texts.Err(); err != nil {
		return nil, fmt.Errorf("%s cannot be read as lines of text: %w", path, err)
	}
	return pieces, ctx.Err()
}

// wholeLines is a bufio.SplitFunc for about pieceBytes of lines.
func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	end := len(data)
	if !atEOF {
		if end < pieceBytes {
			return 0, nil, nil
		}
		if end = bytes.LastIndexByte(data, '\n') + 1; end == 0 {
			end = bytes.LastIndexByte(data, '\r') + 1
		}
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// parse reads lines. At the top of the file, titles and a header may come first.
func (p *piece) parse(text string, line int, top bool) error {
	expected := min(strings.Count(text, "\n"), len(text)/Width) + 1
	p.rows, p.x = make([]featureRow, 0, expected), make([]float32, 0, expected*Width)
	var cells []string
	line--
	for row := range strings.Lines(text) {
		line++
		if row = strings.TrimRight(row, "\r\n"); strings.Trim(row, ",;|\t \"\x1a") == "" || row[0] == '#' && !isErrorCell(row) {
			continue
		}
		if cells = split(cells[:0], row); top && len(p.rows) == 0 && isHeading(cells) {
			continue
		}
		if err := p.add(cells, line); err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
	return nil
}

// split cuts a row of numbers. Beside another separator, a comma is a decimal one.
func split(cells []string, row string) []string {
	separator := ","
	for _, other := range []string{";", "\t", "|"} {
		if strings.Contains(row, other) {
			separator = other
		}
	}
	for cell := range strings.SplitSeq(row, separator) {
		cells = append(cells, cell)
	}
	return cells
}

// isHeading also takes the header 0,1,2... that pandas gives to unnamed columns.
func isHeading(cells []string) bool {
	words, counting, last := 0, 0, math.NaN()
	for _, cell := range cells {
		value, err := number(cell)
		if err != nil || math.IsNaN(value) {
			words++
		} else if value == last+1 {
			counting++
		}
		last = value
	}
	return counting > Width/2 || !isNumber(cells[0]) && 2*words >= len(cells)
}

func (p *piece) add(cells []string, line int) (err error) {
	for len(cells) > 1+Width && plain(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	switch len(cells) {
	case 1 + Width:
	case 2 + Width:
		return errors.New("it has one column too many; if the first numbers the rows, save the file without it (index=False in pandas)")
	default:
		return fmt.Errorf("it has %d columns, and a row of Elliptic's has %d: the id, the step and %d features", len(cells), 1+Width, Width-1)
	}
	row := featureRow{line: line}
	if row.id, err = parseID(cells[0]); err != nil {
		return err
	}
	var values [Width]float64
	for i, cell := range cells[1:] {
		if values[i], err = number(cell); err != nil {
			return fmt.Errorf("column %d: %w", i+2, err)
		}
		p.x = append(p.x, float32(values[i]))
	}
	if step := values[0]; step != math.Trunc(step) || step < 0 || step > maxStep {
		return fmt.Errorf("the time step %.40q is not a whole number from 0 to %d", cells[1], maxStep)
	}
	row.step = int32(values[0])
	for q, s := range Scales {
		row.known[q] = reading{values[s.Column], lastDigit(cells[1+s.Column])}
	}
	p.rows = append(p.rows, row)
	return nil
}
