package elliptic

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/btcsuite/btcd/chainhash/v2"
)

// MatchesFile is where `assay elliptic match` writes, beside the data.
const MatchesFile = "txids.csv"

const matchesHeader = "id,txid\n"

// CheckSize refuses more than one request to match can carry.
func CheckSize(rows, edges int) error {
	if rows > 400_000 || edges > 1_000_000 {
		return fmt.Errorf("there are %d rows and %d edges, and one match takes at most 400,000 and 1,000,000; match some steps at a time", rows, edges)
	}
	return nil
}

// Matches reads the txid of each id, from a table with the columns id and txid.
func Matches(file string) (map[uint64]chainhash.Hash, error) {
	pairs, err := readPairs(file, []string{"id"}, []string{"txid"})
	if err != nil {
		return nil, err
	}
	matches, owners := make(map[uint64]chainhash.Hash, len(pairs)), make(map[chainhash.Hash]uint64, len(pairs))
	for _, p := range pairs {
		var txid chainhash.Hash
		if len(p.value) != chainhash.MaxHashStringSize || chainhash.Decode(&txid, p.value) != nil {
			return nil, fmt.Errorf("%s: line %d: %.70q is not a txid", file, p.line, p.value)
		}
		earlier, hasID := matches[p.id]
		owner, hasTxid := owners[txid]
		if hasID && earlier != txid || hasTxid && owner != p.id {
			return nil, fmt.Errorf("%s: line %d: an earlier row pairs this id or this txid with another", file, p.line)
		}
		matches[p.id], owners[txid] = txid, p.id
	}
	return matches, nil
}

// AddMatches adds to a file of matches, so that scans of different steps add
// up, and says how many it then has. It leaves the file alone if that holds
// anything else, or contradicts a new match.
func AddMatches(file string, txids map[uint64]string) (int, error) {
	if info, err := os.Lstat(file); err == nil && !info.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is not a plain file", file)
	}
	old, err := os.ReadFile(file)
	var earlier map[uint64]chainhash.Hash
	switch {
	case errors.Is(err, os.ErrNotExist):
		err = nil
	case bytes.HasPrefix(old, []byte(matchesHeader)):
		earlier, err = Matches(file)
	case len(old) > 0:
		err = fmt.Errorf("%s exists, and is not as Assay wrote it", file)
	}
	if err != nil {
		return 0, err
	}
	all, owners := maps.Clone(txids), map[string]uint64{}
	for id, txid := range txids {
		owners[txid] = id
	}
	for id, hash := range earlier {
		txid := hash.String()
		if owner, taken := owners[txid]; taken && owner != id || all[id] != "" && all[id] != txid {
			return 0, fmt.Errorf("%s has another match for the id %d or its txid", file, id)
		}
		all[id] = txid
	}
	text := []byte(matchesHeader)
	for _, id := range slices.Sorted(maps.Keys(all)) {
		text = fmt.Appendf(text, "%d,%s\n", id, all[id])
	}
	draft, err := os.CreateTemp(filepath.Dir(file), ".txids-*")
	if err != nil {
		return 0, err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(text)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return 0, err
	}
	return len(all), os.Rename(draft.Name(), file)
}
