package measure

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// maxThreads bounds the thread numbers that spread gives out.
const maxThreads = 64

// spread cuts 0 to n into pieces of a size, and has threads take them in turn.
func spread(n, size int, do func(thread, from, to int)) {
	var taken atomic.Int64
	work := func(thread int) {
		for {
			from := int(taken.Add(int64(size))) - size
			if from >= n {
				return
			}
			do(thread, from, min(from+size, n))
		}
	}
	var others sync.WaitGroup
	for thread := 1; thread < min(runtime.GOMAXPROCS(0), maxThreads, pieces(n, size)); thread++ {
		others.Go(func() { work(thread) })
	}
	work(0)
	others.Wait()
}

func pieces(n, size int) int { return (n + size - 1) / size }
