package txfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// text cuts a text into records. Between them it passes over the brackets,
// commas and quotes of arrays, so that an array of any length streams.
type text struct {
	window
	parser
	yield   func(*Tx, error) bool
	stopped bool
	arrays  int // that are open
}

func (t *text) read() {
	for !t.stopped {
		first, err := t.skip(func(c byte) bool { return separators[c] && c != ']' })
		switch {
		case errors.Is(err, io.EOF) && t.arrays > 0:
			t.report(&BadRecord{t.line, errors.New("the file ends inside an array; it may be cut short")})
			return
		case err != nil:
			t.fail(err)
			return
		case first == '[':
			t.arrays++
			t.drop(1)
		case first == ']':
			t.arrays = max(0, t.arrays-1)
			t.drop(1)
		case first == '{':
			t.readJSON()
		default:
			t.readHex()
		}
	}
}

func (t *text) report(err error) { t.stopped = t.stopped || !t.yield(nil, err) }

// fail ends the reading with the source's error, if that is more than its end.
func (t *text) fail(err error) {
	if !errors.Is(err, io.EOF) {
		t.report(fmt.Errorf("line %d: %w", t.line, err))
	}
	t.stopped = true
}

func (t *text) readHex() {
	size, err := t.word()
	if err != nil {
		t.fail(err)
		return
	}
	t.reset()
	if t.addHex(t.held()[:size], 0); t.entries[0].err != nil && t.arrays == 0 {
		t.emit(size)
		_, _ = t.skip(func(c byte) bool { return c != '\n' }) // one complaint a line; read meets an error again
		return
	}
	t.emit(size)
}

func (t *text) readJSON() {
	size, err := t.parse(&t.window)
	var syntax *jsontext.SyntacticError
	switch {
	case err == nil:
		t.emit(size)
	case errors.Is(err, errTooMany):
		t.fail(errTooMany)
	case errors.Is(err, errTooLarge):
		t.fail(errTooLarge)
	case !errors.As(err, &syntax):
		t.fail(t.err)
	default:
		t.recover(syntax)
	}
}

// emit yields what a record of this size holds, and drops it.
func (t *text) emit(size int) {
	dropped := 0
	for i := 0; i < len(t.entries) && !t.stopped; i++ {
		e := &t.entries[i]
		if e.offset > dropped {
			t.drop(e.offset - dropped)
			dropped = e.offset
		}
		if e.Line = t.line; e.err != nil {
			t.report(&BadRecord{e.Line, e.err})
		} else {
			t.stopped = !t.yield(&e.Tx, nil)
		}
	}
	t.drop(size - dropped)
}

// recover reports broken JSON, and goes on at the next line that can start a
// record: one with an object indented no deeper than this one, or with hex.
func (t *text) recover(syntax *jsontext.SyntacticError) {
	bad, column := &BadRecord{Line: t.line}, t.column
	at := t.line + bytes.Count(t.held()[:min(int(syntax.ByteOffset), len(t.held()))], []byte{'\n'})
	var err error
	for found := false; !found && err == nil; {
		if _, err = t.skip(func(c byte) bool { return c != '\n' }); err == nil {
			var first byte
			first, err = t.skip(func(c byte) bool { return c <= ' ' })
			found = first == '{' && t.column <= column || t.column == 0 && (first == '[' || first == '0')
		}
	}
	what, next := fmt.Sprintf("broken JSON (on line %d: %v)", at, syntax.Err), fmt.Sprint("reading goes on at line ", t.line)
	if errors.Is(syntax.Err, io.ErrUnexpectedEOF) {
		what = "the JSON is cut short"
	}
	if err != nil {
		next, t.arrays = "nothing from here on was read", 0
	}
	bad.Err = errors.New(what + "; " + next)
	t.report(bad)
}
