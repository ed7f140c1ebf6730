package learn

import (
	"sync"
	"sync/atomic"
)

// Spread does n items in spans of a fixed size, on the run's threads. Spans that
// run at once have different workers, each below Workers.
func (r Run) Spread(n, span int, do func(worker, from, to int)) {
	var next atomic.Int64
	work := func(worker int) {
		for {
			from := int(next.Add(int64(span))) - span
			if from >= n {
				return
			}
			do(worker, from, min(from+span, n))
		}
	}
	var helpers sync.WaitGroup
	for worker := 1; worker < r.Workers() && worker*span < n; worker++ {
		helpers.Go(func() { work(worker) })
	}
	work(0)
	helpers.Wait()
}
