package features

import (
	"fmt"
	"os"
	"sync"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/table"
)

// smallestBundle keeps the file's reads from getting tiny when windows are many.
const smallestBundle = 256

// mail carries links between the windows of a stream. A letter is a link whose
// End is the input or output that it is for. What does not fit in memory goes
// to one file, in bundles for one window each.
type mail struct {
	bundle int // letters

	mu     sync.Mutex
	boxes  []box
	file   *os.File
	size   int64
	packed []byte
}

type box struct {
	letters []link
	bundles [][2]int64 // offset and length in the file
}

// newMail holds about as many letters as two windows have links.
func newMail(windows, window int) *mail {
	return &mail{bundle: max(2*window/max(windows, 1), smallestBundle), boxes: make([]box, windows)}
}

func (m *mail) send(letters []link, windowOf func(schema.Pos) int) error {
	windows := make([]int32, len(letters))
	for i := range letters {
		windows[i] = int32(windowOf(letters[i].End))
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, window := range windows {
		b := &m.boxes[window]
		if b.letters = append(b.letters, letters[i]); len(b.letters) == m.bundle {
			if err := m.spill(b); err != nil {
				return fmt.Errorf("keeping features in a temporary file: %w", err)
			}
		}
	}
	return nil
}

func (m *mail) spill(b *box) (err error) {
	if m.file == nil {
		if m.file, err = os.CreateTemp("", "assay-features-"); err != nil {
			return err
		}
		_ = os.Remove(m.file.Name()) // so that a kill leaves nothing; Windows refuses until close
	}
	rows := table.Table[link]{Rows: b.letters}
	m.packed = table.Pack(m.packed[:0], rows.Raw())
	b.letters, b.bundles = b.letters[:0], append(b.bundles, [2]int64{m.size, int64(len(m.packed))})
	m.size += int64(len(m.packed))
	_, err = m.file.Write(m.packed)
	return err
}

// collect appends a window's letters, once all have been sent.
func (m *mail) collect(window int, letters []link) ([]link, error) {
	b := m.boxes[window]
	m.boxes[window] = box{}
	rows := table.Table[link]{Rows: append(letters, b.letters...)}
	var packed []byte
	for _, bundle := range b.bundles {
		packed = table.Grow(packed[:0], int(bundle[1]))[:bundle[1]]
		if _, err := m.file.ReadAt(packed, bundle[0]); err != nil {
			return nil, err
		}
		if err := rows.Unpack(packed); err != nil {
			return nil, err
		}
	}
	return rows.Rows, nil
}

func (m *mail) close() {
	if m.file != nil {
		_ = m.file.Close() // nothing in it is needed any more
		_ = os.Remove(m.file.Name())
	}
}
