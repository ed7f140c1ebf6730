package store

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"
	sst "github.com/dgraph-io/badger/v4/table"
)

func openBadger(opts badger.Options) (_ *badger.DB, err error) {
	defer func() {
		if p := recover(); p != nil { // as it does on some damage
			err = fmt.Errorf("%.100q", fmt.Sprint(p))
		}
	}()
	if err := checkTree(opts); err != nil {
		return nil, err
	}
	db, err := badger.Open(opts)
	if err != nil { // it may come with an instance, which hangs
		return nil, err
	}
	return db, nil
}

// checkTree verifies the files of Badger's tree. Badger would do so on other
// goroutines, where a damaged length takes the whole process down.
func checkTree(opts badger.Options) error {
	file, err := os.Open(filepath.Join(opts.Dir, badger.ManifestFilename))
	if err != nil {
		return nil // Open makes one, or says why not
	}
	defer file.Close()
	manifest, _, err := badger.ReplayManifestFile(file, opts.ExternalMagicVersion, opts)
	if err != nil {
		return err
	}
	for id := range manifest.Tables {
		if err := checkTreeFile(sst.NewFilename(id, opts.Dir)); err != nil {
			return fmt.Errorf("%s: %.200s", sst.IDToFilename(id), err.Error())
		}
	}
	return nil
}

func checkTreeFile(name string) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	t, err := sst.OpenInMemoryTable(data, 0, &sst.Options{})
	if err != nil {
		return err
	}
	return t.VerifyChecksum()
}
