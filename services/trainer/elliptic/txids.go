package elliptic

import (
	"fmt"

	"github.com/btcsuite/btcd/chainhash/v2"
)

// MatchesFile is where `assay elliptic match` writes, beside the data.
const MatchesFile = "txids.csv"

// Matches reads the txid of each id, from a table with the columns id and txid.
// It also takes Elliptic's own header for an id, txId, beside transaction.
func Matches(file string) (map[uint64]chainhash.Hash, error) {
	pairs, err := readPairs(file, []string{"id", "txId"}, []string{"transaction", "txid"})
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
