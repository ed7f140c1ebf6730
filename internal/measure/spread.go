package measure

import (
	"runtime"

	"github.com/assay-btc/assay/internal/parallel"
)

// maxThreads bounds the thread numbers that spread gives out.
const maxThreads = 64

// spread cuts 0 to n into pieces of a size, and has threads take them in turn.
func spread(n, size int, do func(thread, from, to int)) {
	parallel.Spread(min(runtime.GOMAXPROCS(0), maxThreads), n, size, do)
}

func pieces(n, size int) int { return (n + size - 1) / size }
