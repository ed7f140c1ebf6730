package exportdir

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"
)

const (
	spilled = ".repeats"
	// bucketBytes of lines are compared in memory at a time.
	bucketBytes = 32 << 20
)

// keepDistinct appends each line that was spilled for a file once.
func (d *Dir) keepDistinct(name, table string, limit int64) error {
	spill := filepath.Join(d.work, name+spilled)
	buckets, err := d.split(name+spilled, limit)
	if err = errors.Join(err, os.Remove(spill)); err != nil {
		return err
	}
	for _, bucket := range buckets {
		text, err := os.ReadFile(filepath.Join(d.work, bucket))
		if err != nil {
			return err
		}
		lines := slices.CompactFunc(slices.SortedFunc(bytes.Lines(text), bytes.Compare), bytes.Equal)
		d.Rows[table] += int64(len(lines))
		if err := errors.Join(d.write(name, bytes.Join(lines, nil), true), os.Remove(filepath.Join(d.work, bucket))); err != nil {
			return err
		}
	}
	return nil
}

// split deals a file's lines out by their hashes, into files of about limit bytes.
func (d *Dir) split(name string, limit int64) (buckets []string, err error) {
	f, err := os.Open(filepath.Join(d.work, name))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	pending := make([][]byte, info.Size()/limit+1)
	for n := range pending {
		buckets = append(buckets, name+strconv.Itoa(n))
	}
	lines := bufio.NewScanner(f)
	for lines.Scan() {
		n := xxh3.Hash(lines.Bytes()) % uint64(len(pending))
		if pending[n] = append(append(pending[n], lines.Bytes()...), '\n'); int64(len(pending[n])*len(pending)) >= limit {
			if err := d.write(buckets[n], pending[n], false); err != nil {
				return nil, err
			}
			pending[n] = pending[n][:0]
		}
	}
	for n := range pending {
		if err := d.write(buckets[n], pending[n], false); err != nil {
			return nil, err
		}
	}
	return buckets, lines.Err()
}
