package forge

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const (
	keySize   = 8
	frameSize = 8 // magic and length
	chunkSize = 256 << 10
)

// files appends records to a folder of blk and rev files.
type files struct {
	dir    string
	limit  int64
	stream []byte // the XOR key, repeated for more than a chunk
	chunk  []byte
	number int // of the newest blk file
	sizes  map[string]int64
	bytes  int64 // in all blk files
}

func newFiles(dir string, limit int64, key [keySize]byte) (*files, error) {
	f := &files{dir: dir, limit: limit, chunk: make([]byte, chunkSize), sizes: map[string]int64{}}
	for len(f.stream) < chunkSize+keySize {
		f.stream = append(f.stream, key[:]...)
	}
	return f, os.WriteFile(filepath.Join(dir, "xor.dat"), key[:], 0o600)
}

// addBlock stores a block, and returns the number of the file that took it.
func (f *files) addBlock(block []byte) (int, error) {
	size := int64(frameSize + len(block))
	if used := f.sizes[fileName("blk", f.number)]; used > 0 && used+size >= f.limit {
		f.number++
	}
	f.bytes += size
	return f.number, f.add(fileName("blk", f.number), len(block), block)
}

// addUndo stores undo data, whose checksum the length leaves out, beside blk file number.
func (f *files) addUndo(number int, undo []byte) error {
	return f.add(fileName("rev", number), len(undo)-hashSize, undo)
}

func fileName(prefix string, number int) string { return fmt.Sprintf("%s%05d.dat", prefix, number) }

func (f *files) add(name string, length int, record []byte) (err error) {
	flags := os.O_WRONLY | os.O_APPEND
	if f.sizes[name] == 0 {
		flags |= os.O_CREATE | os.O_EXCL
	}
	file, err := os.OpenFile(filepath.Join(f.dir, name), flags, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()

	frame := le.AppendUint32(le.AppendUint32(nil, uint32(regtest.Net)), uint32(length))
	for _, part := range [][]byte{frame, record} {
		for len(part) > 0 {
			n := subtle.XORBytes(f.chunk, part, f.stream[f.sizes[name]%keySize:][:chunkSize])
			if _, err := file.Write(f.chunk[:n]); err != nil {
				return err
			}
			f.sizes[name] += int64(n)
			part = part[n:]
		}
	}
	return nil
}
