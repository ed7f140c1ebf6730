package block

import (
	"encoding/binary"
	"fmt"
)

var errLongCount = fmt.Errorf("%w: a count or length is not in its shortest form", ErrEncoding)

// readCount reads the CompactSize at raw[at:], which counts items of at least
// itemSize bytes, and returns the offset after it. That many items fit in the
// rest of raw, so the count is safe to allocate by.
func readCount(raw []byte, at, itemSize int) (n, next int, err error) {
	size, next, err := readCompactSize(raw, at)
	if err != nil {
		return 0, 0, err
	}
	if size > uint64(len(raw)) || int(size)*itemSize > len(raw)-next {
		return 0, 0, ErrTruncated
	}
	return int(size), next, nil
}

func readCompactSize(raw []byte, at int) (n uint64, next int, err error) {
	if at >= len(raw) {
		return 0, 0, ErrTruncated
	}
	var least uint64
	switch first, rest := raw[at], raw[at+1:]; {
	case first < 0xfd:
		return uint64(first), at + 1, nil
	case first == 0xfd && len(rest) >= 2:
		n, next, least = uint64(binary.LittleEndian.Uint16(rest)), at+3, 0xfd
	case first == 0xfe && len(rest) >= 4:
		n, next, least = uint64(binary.LittleEndian.Uint32(rest)), at+5, 1<<16
	case first == 0xff && len(rest) >= 8:
		n, next, least = binary.LittleEndian.Uint64(rest), at+9, 1<<32
	default:
		return 0, 0, ErrTruncated
	}
	if n < least {
		return 0, 0, errLongCount
	}
	return n, next, nil
}
