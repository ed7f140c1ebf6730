// Package parallel shares work among the cores. A panic in that work reaches
// the goroutine that waits for it, so a server fails one call and lives on.
package parallel

import (
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
)

// carried is a panic with the stack of the goroutine that it began on.
type carried struct {
	value any
	stack []byte
}

func (p *carried) Error() string { return fmt.Sprint(p.value) }

// LogValue has the stack, which is for a server's log and not for its callers.
func (p *carried) LogValue() slog.Value {
	return slog.StringValue(fmt.Sprintf("%v\n%s", p.value, p.stack))
}

// Catcher carries the first panic from some goroutines to another. It is safe for concurrent use.
type Catcher struct{ first atomic.Pointer[carried] }

// Try says whether do came to its end.
func (c *Catcher) Try(do func()) (ended bool) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case *carried:
			c.first.CompareAndSwap(nil, p)
		default:
			c.first.CompareAndSwap(nil, &carried{p, debug.Stack()})
		}
	}()
	do()
	return true
}

// Raise panics if a call of Try has.
func (c *Catcher) Raise() {
	if p := c.first.Load(); p != nil {
		panic(p)
	}
}
