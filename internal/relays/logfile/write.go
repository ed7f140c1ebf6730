package logfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/assay-btc/assay/internal/relays"
)

const header = "listener,peers,seen,peer,txid\n"

// Append adds records to a log, or starts one that only its owner can read. It
// opens the file each time, so that the log can be moved away. The txid comes
// last, so a row that is cut short cannot pass for a whole one.
func Append(path string, records []relays.Record) (err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	text, err := opening(file)
	if err != nil {
		return err
	}
	for _, r := range records {
		text = fmt.Appendf(text, "%s,%d,%s,%s,%s\n", r.Listener, r.Peers, time.UnixMilli(r.Seen).UTC().Format("2006-01-02T15:04:05.000Z"), r.Peer, r.Tx)
	}
	if _, err = file.Write(text); err != nil {
		return err
	}
	return file.Sync()
}

// opening is what must come before new rows.
func opening(file *os.File) ([]byte, error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil || size == 0 {
		return []byte(header), err
	}
	start := make([]byte, len(header))
	if _, err := file.ReadAt(start, 0); err != nil || string(start) != header {
		return nil, fmt.Errorf("%s is not a log that observe wrote; name a new file", file.Name())
	}
	if _, err := file.ReadAt(start[:1], size-1); err != nil || start[0] == '\n' {
		return nil, err
	}
	return []byte{'\n'}, nil
}
