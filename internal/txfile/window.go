package txfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

var errTooLarge = fmt.Errorf("the record is over the limit of %d MiB", MaxRecord>>20)

// window holds a text from the start of the current record on, so that reading
// can start again inside a record that turns out to be broken.
type window struct {
	source io.Reader
	err    error // that ended the source
	buffer []byte
	start  int // of held in buffer
	served int // how much of held Read has given

	line, column int // of the first byte held, from 1 and from 0
}

func (w *window) held() []byte { return w.buffer[w.start:] }

// more reads on. It fails with io.EOF at the end, and with errTooLarge.
func (w *window) more() error {
	const least = 64 << 10
	for had := len(w.held()); len(w.held()) == had; {
		if w.err != nil {
			return w.err
		}
		if had > MaxRecord {
			return errTooLarge
		}
		if cap(w.buffer)-len(w.buffer) < least {
			w.buffer, w.start = slices.Grow(append(w.buffer[:0], w.held()...), max(had, 4*least)), 0
		}
		var n int
		n, w.err = w.source.Read(w.buffer[len(w.buffer):][:least])
		w.buffer = w.buffer[:len(w.buffer)+n]
	}
	return nil
}

// Read serves the current record to a decoder, in pieces small enough that
// reading past its end costs little.
func (w *window) Read(p []byte) (int, error) {
	const piece = 4 << 10
	if w.served == len(w.held()) {
		if err := w.more(); err != nil {
			return 0, err
		}
	}
	n := copy(p[:min(len(p), max(piece, w.served))], w.held()[w.served:])
	w.served += n
	return n, nil
}

// drop lets go of the first n bytes held.
func (w *window) drop(n int) {
	gone := w.held()[:n]
	if lines := bytes.Count(gone, []byte{'\n'}); lines > 0 {
		w.line, w.column = w.line+lines, n-1-bytes.LastIndexByte(gone, '\n')
	} else {
		w.column += n
	}
	w.start, w.served = w.start+n, 0
}

// skip drops bytes while they pass a test, and returns the first that does not.
func (w *window) skip(test func(byte) bool) (byte, error) {
	for {
		if at := slices.IndexFunc(w.held(), func(c byte) bool { return !test(c) }); at >= 0 {
			w.drop(at)
			return w.held()[0], nil
		}
		w.drop(len(w.held()))
		if err := w.more(); err != nil {
			return 0, err
		}
	}
}

// word returns the length of what is held, up to the first separator or the end.
func (w *window) word() (int, error) {
	for at := 0; ; {
		for held := w.held(); at < len(held); at++ {
			if separators[held[at]] {
				return at, nil
			}
		}
		if err := w.more(); errors.Is(err, io.EOF) {
			return at, nil
		} else if err != nil {
			return 0, err
		}
	}
}

var separators = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, ',': true, ';': true, '"': true, ']': true}
