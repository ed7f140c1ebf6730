package natsd

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A stream's metadata and its checksum are two files, which JetStream may write
// again as it starts. A kill between the two would make it skip the stream, so
// startingFile holds a copy of both until the start is over.
const startingFile = "starting.json"

// keepMetadata puts back the copies of a start that was cut short, or else makes them.
func keepMetadata(dir string) error {
	file, copies := filepath.Join(dir, startingFile), map[string][]byte{}
	if text, err := os.ReadFile(file); err == nil && json.Unmarshal(text, &copies) == nil {
		for name, data := range copies {
			if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return nil
	}
	files := os.DirFS(dir)
	names, err := fs.Glob(files, streamsDir+"/*/meta.[is][nu][fm]")
	for i := 0; i < len(names) && err == nil; i++ {
		copies[names[i]], err = fs.ReadFile(files, names[i])
	}
	if err != nil || len(names) == 0 {
		return err
	}
	text, err := json.Marshal(copies)
	if err == nil {
		_ = os.WriteFile(file, text, 0o600) // a full disk must still let look-ups start
	}
	return err
}

// dropMetadata ends a start. Copies that stay are only put back once more.
func dropMetadata(dir string) { _ = os.Remove(filepath.Join(dir, startingFile)) }
