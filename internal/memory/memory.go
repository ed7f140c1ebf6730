// Package memory says how much there is, and gives the kernel hints that make a
// scan cheaper. No hint changes what a program reads, and outside Linux they do nothing.
package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"unsafe"
)

const (
	// hugeHeap is about what the stages of a scan use on a small machine.
	hugeHeap = 768 << 20
	// The heap is mostly large slices with no pointers, which cost the collector
	// little, so it may run often. The ballast, which is never touched, keeps
	// it from doing so while the heap is small.
	gcPercent    = 40
	ballastBytes = 192 << 20
)

var ballast []byte //nolint:unused // it only has to stay alive

// Tune sets the collector's pace for a scan. It also asks for
// huge pages under the start of the heap, which the
// runtime does not do by itself. The stages' hash tables and sorts otherwise
// spend a tenth of a scan on page faults and TLB misses. The memory is only
// reserved, never touched.
var Tune = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, ballastBytes)
		debug.SetGCPercent(gcPercent)
	}
	if runtime.GOOS == "linux" {
		adviseHuge(interior(make([]byte, hugeHeap)))
		runtime.GC() // hands the range back to the allocator
	}
})

// Unmap drops this process's mapping of the pages within b, which must be part
// of a shared file mapping or else a copy that nobody reads again. Their
// contents stay in the page cache.
//
// Writing back a page that is still mapped interrupts every core to protect it
// again, which costs more than writing it did.
func Unmap(b []byte) { adviseUnmap(interior(b)) }

// interior is the whole pages within b.
func interior(b []byte) []byte {
	size := os.Getpagesize()
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(b))) & uintptr(size-1))
	if len(b) < skip+size {
		return nil
	}
	return b[skip:][:(len(b)-skip)/size*size]
}
