package memory

import "golang.org/x/sys/unix"

// A hint that the kernel refuses costs only speed.

func adviseHuge(pages []byte) { _ = unix.Madvise(pages, unix.MADV_HUGEPAGE) }

func adviseUnmap(pages []byte) { _ = unix.Madvise(pages, unix.MADV_DONTNEED) }
