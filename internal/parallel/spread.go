package parallel

import (
	"sync"
	"sync/atomic"
)

// Spread does n items in spans of a fixed size, on up to so many threads, of
// which the caller's is number 0. Spans that run at once have different threads.
func Spread(threads, n, span int, do func(thread, from, to int)) {
	if threads < 2 || n <= span {
		for from := 0; from < n; from += span {
			do(0, from, min(from+span, n))
		}
		return
	}
	var next atomic.Int64
	var caught Catcher
	take := func() int { return int(next.Add(int64(span))) - span }
	work := func(thread int) {
		ended := caught.Try(func() {
			for from := take(); from < n; from = take() {
				do(thread, from, min(from+span, n))
			}
		})
		if !ended {
			next.Store(int64(n))
		}
	}
	var others sync.WaitGroup
	for thread := 1; thread < threads && thread*span < n; thread++ {
		others.Go(func() { work(thread) })
	}
	work(0)
	others.Wait()
	caught.Raise()
}

// Do runs some functions side by side.
func Do(all ...func()) { Spread(len(all), len(all), 1, func(_, i, _ int) { all[i]() }) }
