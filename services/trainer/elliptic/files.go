// Package elliptic reads Elliptic's data set of Bitcoin transactions, recovers
// the quantities behind its standardised columns, and reads and writes the
// txids that package match finds for its rows.
package elliptic

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"
)

// The files of the download.
const (
	FeaturesFile = "elliptic_txs_features.csv"
	ClassesFile  = "elliptic_txs_classes.csv"
	EdgesFile    = "elliptic_txs_edgelist.csv"
)

// Folder gives the folder that has the features file: dir, or one directly inside it.
func Folder(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", fmt.Errorf("give the folder of Elliptic's unpacked files: %w", err)
	}
	if _, err := find(dir, FeaturesFile); err == nil {
		return dir, nil
	}
	var found []string
	for _, e := range entries {
		inner := filepath.Join(dir, e.Name())
		if _, err := find(inner, FeaturesFile); err == nil {
			found = append(found, inner)
		}
	}
	switch len(found) {
	case 0:
		return "", fmt.Errorf("%s has no %s; give the folder of Elliptic's unpacked files", dir, FeaturesFile)
	case 1:
		return found[0], nil
	}
	return "", fmt.Errorf("both %s and %s have %s; give one of them", found[0], found[1], FeaturesFile)
}

// find gives the path of a file whose name may be in another case.
func find(dir, name string) (path string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	for _, e := range entries {
		if e.Name() == name || path == "" && strings.EqualFold(e.Name(), name) {
			path = filepath.Join(dir, e.Name())
		}
	}
	if path == "" {
		return "", fmt.Errorf("%s has no %s", dir, name)
	}
	return path, nil
}

// Fingerprint is a digest of the three files' bytes, wherever they lie.
func Fingerprint(dir string) (string, error) {
	dir, err := Folder(dir)
	if err != nil {
		return "", err
	}
	digest := xxh3.New()
	for _, name := range []string{FeaturesFile, ClassesFile, EdgesFile} {
		path, err := find(dir, name)
		if err != nil {
			return "", err
		}
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		size, err := io.Copy(digest, file)
		if _ = file.Close(); err != nil {
			return "", err
		}
		_, _ = fmt.Fprintf(digest, "\x00%d\x00", size)
	}
	return fmt.Sprintf("%x", digest.Sum128().Bytes()), nil
}
