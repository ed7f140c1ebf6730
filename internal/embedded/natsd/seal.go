package natsd

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/assay-btc/assay/internal/atomicfile"
)

// JetStream takes damage for the traces of a crash. It skips a stream whose
// metadata fails its checksum, and cuts a file off at a bad message, so a store
// would open as empty, or as it was long ago.

// ErrDamaged is a store that has lost some of what it acknowledged.
var ErrDamaged = errors.New("the catalog is damaged")

const (
	streamsDir = "jetstream/$G/streams"
	// sealFile describes the streams' files from a clean stop until the next start.
	sealFile = "seal.json"
	// Larger files of an object store or a bulk stream are known by size alone,
	// to keep starting quick. What they hold has hashes of its own.
	hashedBytes = 1 << 20
)

type mark struct {
	Size int64
	CRC  uint32
}

func markOf(files fs.FS, name string) (mark, error) {
	info, err := fs.Stat(files, name)
	if err != nil {
		return mark{}, err
	}
	if info.Size() > hashedBytes && (strings.Contains(name, "/OBJ_") || strings.Contains(name, "/BULK_")) {
		return mark{Size: info.Size()}, nil
	}
	data, err := fs.ReadFile(files, name)
	return mark{info.Size(), crc32.ChecksumIEEE(data)}, err
}

func seal(dir string) error {
	files, marks := os.DirFS(dir), map[string]mark{}
	for _, pattern := range []string{"/*/meta.inf", "/*/meta.sum", "/*/msgs/*.blk"} {
		names, err := fs.Glob(files, streamsDir+pattern)
		for i := 0; i < len(names) && err == nil; i++ {
			marks[names[i]], err = markOf(files, names[i])
		}
		if err != nil {
			return err
		}
	}
	text, err := json.Marshal(marks)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, sealFile), text, 0o600)
}

// unseal checks the files before JetStream may change them.
func unseal(dir string) error {
	text, err := os.ReadFile(filepath.Join(dir, sealFile))
	if err != nil {
		return nil //nolint:nilerr // the store is new, or its last owner was killed
	}
	var marks map[string]mark
	_ = json.Unmarshal(text, &marks) // one that is cut short says nothing
	for name, want := range marks {
		got, err := markOf(os.DirFS(dir), name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if got != want {
			return fmt.Errorf("%w: %s is not as the last command left it", ErrDamaged, filepath.Join(dir, name))
		}
	}
	err = os.Remove(filepath.Join(dir, sealFile))
	_ = atomicfile.SyncFolder(dir) // so that a power cut does not bring it back
	return err
}

// checkStreams fails if the server has skipped a stream that has messages.
func checkStreams(ns *server.Server, dir string) error {
	info, err := ns.Jsz(&server.JSzOptions{Accounts: true, Streams: true})
	if err != nil {
		return err
	}
	open := map[string]bool{}
	for _, account := range info.AccountDetails {
		for _, stream := range account.Streams {
			open[path.Join(streamsDir, stream.Name)] = true
		}
	}
	files := os.DirFS(dir)
	blocks, err := fs.Glob(files, streamsDir+"/[^.]*/msgs/*.blk")
	for _, block := range blocks {
		if stream := path.Dir(path.Dir(block)); !open[stream] {
			if info, err := fs.Stat(files, block); err == nil && info.Size() > 0 {
				return fmt.Errorf("%w: %s does not open", ErrDamaged, filepath.Join(dir, stream))
			}
		}
	}
	return err
}
