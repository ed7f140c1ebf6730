package embedded

import (
	"errors"
	"os"
)

// logFile is a path that is opened for each write, so that the file may be
// renamed, removed or truncated at any time, with no signal to this process.
type logFile string

func (path logFile) Write(line []byte) (int, error) {
	file, err := os.OpenFile(string(path), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	n, err := file.Write(line)
	return n, errors.Join(err, file.Close())
}
