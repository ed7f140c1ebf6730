package backup

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/assay-btc/assay/internal/graph"
)

// Index says what a backup holds.
type Index struct {
	Time time.Time `json:"time"`
	// Graph is nil if there was none. Shards says whether its tables are here.
	Graph  *graph.Manifest `json:"graph"`
	Shards bool            `json:"shards"`
	// Buckets maps each stream's name to its keys, and those to their values' hashes.
	Buckets map[string]map[string]string `json:"buckets"`
}

// envelope is the index's file. A wrong digit in a manifest would give wrong
// answers from sound tables.
type envelope struct {
	Format int             `json:"format"`
	SHA256 string          `json:"sha256"`
	Index  json.RawMessage `json:"index"`
}

var errNewer = errors.New("a newer Assay wrote it; upgrade Assay")

// Index reads the index.
func (f Folder) Index() (*Index, error) {
	text, err := os.ReadFile(filepath.Join(string(f), indexFile))
	if err != nil {
		return nil, f.unusable(err)
	}
	var file envelope
	index := new(Index)
	err = errors.Join(json.Unmarshal(text, &file), json.Unmarshal(file.Index, index))
	switch {
	case file.Format > Format || index.Graph != nil && index.Graph.Format > graph.Format:
		return nil, f.unusable(errNewer)
	case err != nil || file.SHA256 != hashOf(file.Index):
		return nil, f.unusable(fmt.Errorf("%s is damaged", indexFile))
	}
	return index, nil
}

func (f Folder) writeIndex(index *Index) error {
	index.Time = time.Now().UTC()
	text, err := json.Marshal(index)
	if err == nil {
		text, err = json.Marshal(envelope{Format, hashOf(text), text})
	}
	if err != nil {
		return err
	}
	return f.write(indexFile, text)
}

// MayReplace refuses an index that lacks a whole part of the folder's own, as
// when a nightly backup runs on a store that has lost its catalog.
func (f Folder) MayReplace(index *Index) error {
	old, err := f.Index()
	if errors.Is(err, errNewer) {
		return err
	} else if err != nil {
		return nil //nolint:nilerr // there is none, or it is of no use
	}
	lacks := old.Graph != nil && index.Graph == nil
	for bucket := range old.Buckets {
		lacks = lacks || index.Buckets[bucket] == nil
	}
	switch {
	case lacks:
		return f.unusable(errors.New("it has data that the store lacks and this backup would drop; restore it first, or name another folder"))
	case old.Shards && !index.Shards:
		return f.unusable(errors.New("it has shards, which this backup would drop; add --shards, or name another folder"))
	}
	return nil
}
