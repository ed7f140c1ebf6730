package table

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var vectors = cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI && cpu.X86.HasBMI2

// In these, stride is in bytes, columns has a bit for each word of a row to move, and rows is rounded up to eight.

// toSheet fills a sheet and its bounds from the rows first to last, and then repeats the last.
//
//go:noescape
func toSheet(sheet *sheet, first, last *uint64, rows, stride int, columns uint64)

//go:noescape
func fromSheet(sheet *sheet, first *uint64, rows, stride int, columns uint64)

// packWide takes widths from 8, and packNarrow the others. They write up to 64 bytes past the last eight fields.
//
//go:noescape
func packWide(fields unsafe.Pointer, column *uint64, recipe *recipe, rows int, width uint, base uint64)

//go:noescape
func packNarrow(fields unsafe.Pointer, column *uint64, recipe *recipe, rows int, width uint, base uint64)

//go:noescape
func unpackColumn(fields unsafe.Pointer, column *uint64, recipe *recipe, rows int, width uint, base, mask uint64)
