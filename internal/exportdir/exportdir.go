// Package exportdir writes an export into a folder that holds nothing else.
// Files grow in a folder inside it, and move up once all are whole and synced.
package exportdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

const (
	// Record is the file that says what the export covers. It comes last.
	Record = "export.json"
	// Unfinished is the folder in which the files grow. Whoever makes it owns the export.
	Unfinished = "unfinished-export"

	syncsAtOnce = 16
)

// Dir is an export that is being written. It is not safe for concurrent use.
type Dir struct {
	path, work string
	made       bool
	syncs      errgroup.Group
	repeating  map[string]string // the table of each file that has repeats
	// Rows counts by table. It is complete after Settle.
	Rows map[string]int64
}

// Create claims a folder that is new or empty.
func Create(path string) (*Dir, error) {
	d := &Dir{path: path, work: filepath.Join(path, Unfinished), repeating: map[string]string{}, Rows: map[string]int64{}}
	d.syncs.SetLimit(syncsAtOnce)
	entries, err := os.ReadDir(path)
	if d.made = errors.Is(err, fs.ErrNotExist); d.made {
		err = os.MkdirAll(path, 0o777)
	}
	switch {
	case err != nil:
		return nil, err
	case len(entries) == 1 && entries[0].Name() == Unfinished:
		return nil, fmt.Errorf("%s is of an export that is running, or was killed; if none is running, delete it", d.work)
	case len(entries) > 0:
		return nil, fmt.Errorf("%s is not empty; an export needs a new or empty folder", path)
	}
	return d, os.Mkdir(d.work, 0o777)
}

// Append adds rows of a table to a file, whose name has slashes. With repeats,
// they are lines of which each is to be kept once, however often it comes.
func (d *Dir) Append(file string, data []byte, table string, rows int64, repeats bool) error {
	name, err := filepath.Localize(file)
	if err != nil {
		return fmt.Errorf("the server names a file %q outside the export", file)
	}
	if repeats {
		d.repeating[name], name = table, name+spilled
	} else if table != "" {
		d.Rows[table] += rows
	}
	return d.write(name, data, !repeats)
}

func (d *Dir) write(name string, data []byte, durable bool) error {
	path := filepath.Join(d.work, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	if _, err := f.Write(data); err != nil || !durable {
		return errors.Join(err, f.Close())
	}
	d.syncs.Go(func() error { return errors.Join(f.Sync(), f.Close()) })
	return nil
}

// Settle ends the appending.
func (d *Dir) Settle() error {
	for name, table := range d.repeating {
		if err := d.keepDistinct(name, table, bucketBytes); err != nil {
			return err
		}
	}
	return nil
}

// Publish moves the files into place, and then the record.
func (d *Dir) Publish(record []byte) error {
	entries, err := os.ReadDir(d.work)
	if err = errors.Join(err, d.write(Record, record, true), d.syncs.Wait()); err != nil {
		return err
	}
	if others, err := os.ReadDir(d.path); err != nil || len(others) > 1 {
		return errors.Join(err, fmt.Errorf("something else has written to %s; an export needs a folder to itself", d.path))
	}
	for _, entry := range entries {
		if err := os.Rename(filepath.Join(d.work, entry.Name()), filepath.Join(d.path, entry.Name())); err != nil {
			return err
		}
	}
	if err := os.Rename(filepath.Join(d.work, Record), filepath.Join(d.path, Record)); err != nil {
		return err
	}
	return os.Remove(d.work)
}

// Discard deletes what has not been published.
func (d *Dir) Discard() error {
	_ = d.syncs.Wait() // the files are of no more use
	err := os.RemoveAll(d.work)
	if d.made {
		_ = os.Remove(d.path) // it stays if others have put something in it
	}
	return err
}
