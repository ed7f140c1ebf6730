package undo

import (
	"iter"
	"slices"
	"sort"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/services/parser/source/blkfile"
)

// neighbours are the blocks of the blk file, whose records share the rev file.
type neighbours struct {
	records  []blkfile.Record
	children map[chainhash.Hash][]int
}

func listNeighbours(blk *blkfile.File, params *chaincfg.Params) (neighbours, error) {
	contents, err := blk.Scan(params)
	if err != nil {
		return neighbours{}, err
	}
	n := neighbours{contents.Records, make(map[chainhash.Hash][]int, len(contents.Records))}
	for _, damaged := range contents.Damaged {
		n.records = slices.Insert(n.records, n.rank(damaged.Offset), damaged.Record)
	}
	for i := range n.records {
		parent := n.records[i].Parent
		n.children[parent] = append(n.children[parent], i)
	}
	return n, nil
}

// siblings returns the other blocks that have b's parent.
func (n *neighbours) siblings(b *Block) []chainhash.Hash {
	var hashes []chainhash.Hash
	for _, i := range n.children[b.Parent] {
		if n.records[i].Hash != b.Hash {
			hashes = append(hashes, n.records[i].Hash)
		}
	}
	return hashes
}

// rank returns how many blocks lie before an offset.
func (n *neighbours) rank(offset int64) int {
	return sort.Search(len(n.records), func(i int) bool { return n.records[i].Offset >= offset })
}

// outward yields 0 to n-1, nearest to start first.
func outward(start, n int) iter.Seq[int] {
	start = min(max(start, 0), n)
	return func(yield func(int) bool) {
		for up, down := start, start-1; up < n || down >= 0; up, down = up+1, down-1 {
			if up < n && !yield(up) || down >= 0 && !yield(down) {
				return
			}
		}
	}
}
