package natsd

import (
	"fmt"
	"strings"
	"sync/atomic"
)

// fatalLog keeps the server's first fatal message, which is its only way to report a failed
// start, and the first failed write, after which a stream stops answering. It drops the rest.
type fatalLog struct {
	first, write atomic.Pointer[error]
}

func (l *fatalLog) err() error {
	if err := l.first.Load(); err != nil {
		return *err
	}
	return nil
}

func (l *fatalLog) Fatalf(format string, args ...any) {
	err := fmt.Errorf(format, args...)
	l.first.CompareAndSwap(nil, &err)
}

func (l *fatalLog) Errorf(format string, args ...any) {
	if err := fmt.Errorf(format, args...); strings.Contains(strings.ToLower(err.Error()), "critical write error") {
		l.write.CompareAndSwap(nil, &err)
	}
}

func (*fatalLog) Warnf(string, ...any)   {}
func (*fatalLog) Noticef(string, ...any) {}
func (*fatalLog) Debugf(string, ...any)  {}
func (*fatalLog) Tracef(string, ...any)  {}
