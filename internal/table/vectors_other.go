//go:build !amd64

package table

import "unsafe"

// Nothing calls these where there are no vectors.
var (
	vectors              = false
	toSheet              func(*sheet, *uint64, *uint64, int, int, uint64)
	fromSheet            func(*sheet, *uint64, int, int, uint64)
	packWide, packNarrow func(unsafe.Pointer, *uint64, *recipe, int, uint, uint64)
	unpackColumn         func(unsafe.Pointer, *uint64, *recipe, int, uint, uint64, uint64)
)
