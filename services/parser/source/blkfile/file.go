package blkfile

import (
	"errors"
	"io"
	"os"
	"slices"
)

// Reading ahead pays only while records are so small that copying the bytes
// between two headers costs less than another system call.
const (
	smallRecord = 4 << 10
	wideWindow  = 64 << 10
)

// File is an open blk or rev file. It is not safe for concurrent use.
type File struct {
	// Size and ModTime (Unix nanoseconds) are those of the moment it was opened.
	Size, ModTime int64

	file     *os.File
	key      Key
	window   []byte // the bytes from start, without the XOR
	start    int64
	lastPeek int64
}

// Open opens a file whose folder has this key.
func Open(path string, key Key) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &File{Size: info.Size(), ModTime: info.ModTime().UnixNano(), file: file, key: key}, nil
}

// Close closes the file.
func (f *File) Close() error { return f.file.Close() }

// Read returns n bytes from offset, without the XOR, in buf if that has room.
// It returns fewer where the file ends.
func (f *File) Read(buf []byte, offset int64, n int) ([]byte, error) {
	buf = slices.Grow(buf[:0], n)[:n]
	done := 0
	if n > wideWindow {
		done = readOnce(f.file, buf, offset)
	}
	n, err := f.file.ReadAt(buf[done:], offset+int64(done))
	if n += done; err != nil && !errors.Is(err, io.EOF) {
		return buf[:0], err
	}
	f.key.Apply(buf[:n], offset)
	return buf[:n], nil
}

// Peek is Read for walking through a file. The result is valid until the next Peek.
func (f *File) Peek(offset int64, n int) ([]byte, error) {
	step := offset - f.lastPeek
	f.lastPeek = offset
	if at := offset - f.start; at >= 0 && at+int64(n) <= int64(len(f.window)) {
		return f.window[at:][:n], nil
	}
	ahead := n
	if step > 0 && step < smallRecord {
		ahead = max(n, wideWindow)
	}
	var err error
	f.start = offset
	f.window, err = f.Read(f.window, offset, ahead)
	return f.window[:min(n, len(f.window))], err
}
