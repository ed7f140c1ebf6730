package txfile

import (
	"bytes"
	"fmt"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
)

// tokens walks JSON. After an error, which it keeps, every loop ends.
type tokens struct {
	decoder jsontext.Decoder
	broken  error
	// fault is the first thing wrong with the current transaction, whose JSON may be sound.
	fault error
}

func (t *tokens) complain(format string, args ...any) {
	if t.fault == nil {
		t.fault = fmt.Errorf(format, args...)
	}
}

func (t *tokens) peek() jsontext.Kind {
	if t.broken != nil {
		return 0
	}
	return t.decoder.PeekKind()
}

func (t *tokens) token() {
	if t.broken == nil {
		_, t.broken = t.decoder.ReadToken()
	}
}

// value is the next value, without the quotes of a string, and valid until the
// next call. Null is empty.
func (t *tokens) value() (v jsontext.Value) {
	if t.broken != nil {
		return nil
	}
	v, t.broken = t.decoder.ReadValue()
	switch v.Kind() {
	case '"':
		return v[1 : len(v)-1]
	case 'n':
		return nil
	default:
		return v
	}
}

// enter steps into an object or array. It passes over null, and complains of anything else.
func (t *tokens) enter(kind jsontext.Kind, name string) bool {
	if t.peek() == kind {
		t.token()
		return true
	}
	if t.value() != nil {
		t.complain("%s must start with %c", name, kind)
	}
	return false
}

// members yields the names in an object, in lower case. The caller reads each value.
func (t *tokens) members(name string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if !t.enter('{', name) {
			return
		}
		for t.broken == nil && t.peek() != '}' {
			key := t.value()
			if bytes.ContainsFunc(key, func(r rune) bool { return 'A' <= r && r <= 'Z' }) {
				key = bytes.ToLower(key)
			}
			if !yield(key) {
				return
			}
		}
		t.token()
	}
}

// elements yields the indexes of an array. The caller reads each element.
func (t *tokens) elements(name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		if !t.enter('[', name) {
			return
		}
		for i := 0; t.broken == nil && t.peek() != ']'; i++ {
			if !yield(i) {
				return
			}
		}
		t.token()
	}
}
