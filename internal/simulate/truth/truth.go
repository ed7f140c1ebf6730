// Package truth is the record of what a simulated chain really holds, and the
// files that store it.
package truth

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Format numbers the layout of both files, and the way in which an address
// follows from its number.
const Format = 1

// The files, in a simulation's folder.
const (
	File       = "truth.json"
	OwnersFile = "owners.bin"
)

// Truth is the ground truth of one chain. Txids and hashes are in display
// order, and addresses are regtest's.
type Truth struct {
	Format      int      `json:"format"`
	Simulated   bool     `json:"simulated"`
	Seed        uint64   `json:"seed,string"`
	Totals      Totals   `json:"totals"`
	StaleBlocks []string `json:"stale_blocks"`

	Mixers     []PeelChain `json:"mixers"`      // every chain that meets the mixer rule
	LookAlikes []PeelChain `json:"look_alikes"` // planted chains that do not
	Thefts     []Theft     `json:"thefts"`

	// CoinJoins maps a family to its txids. Like the lists below, they are in chain order.
	CoinJoins    map[string][]string `json:"coinjoins"`
	Tx0s         []string            `json:"whirlpool_tx0s"`
	EqualPayouts []string            `json:"equal_payouts"` // one owner's batches that resemble a CoinJoin
	PayJoins     []string            `json:"payjoins"`
	Trades       int64               `json:"trades"` // transactions with a SINGLE|ANYONECANPAY input

	// Owners lists the named owners; Owners[i] has ID i. Every higher ID is a private wallet.
	Owners []Owner `json:"owners"`

	dir string
}

// Totals counts the best chain, with the genesis block and without stale blocks.
type Totals struct {
	Blocks       int64  `json:"blocks"`
	Height       int64  `json:"height"`
	Transactions int64  `json:"transactions"`
	Inputs       int64  `json:"inputs"` // without coinbase inputs
	Outputs      int64  `json:"outputs"`
	Addresses    int64  `json:"addresses"` // those with a printable form
	Fees         int64  `json:"fees_sat"`
	Bytes        int64  `json:"bytes"` // of the blk files, so with framing and stale blocks
	Tip          string `json:"tip"`
}

// The CoinJoin families.
const (
	Whirlpool  = "whirlpool"
	Wasabi1    = "wasabi1"
	Wasabi2    = "wasabi2"
	JoinMarket = "joinmarket"
)

// Write stores the truth as JSON.
func (t *Truth) Write(w io.Writer) error { return json.NewEncoder(w).Encode(t) }

// Read loads the truth of the simulation in dir.
func Read(dir string) (*Truth, error) {
	path := filepath.Join(dir, File)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s holds no finished simulation: %w", dir, err)
	}
	t := &Truth{dir: dir}
	if err := json.Unmarshal(data, t); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if t.Format != Format {
		return nil, fmt.Errorf("%s has format %d, and this release reads format %d", path, t.Format, Format)
	}
	return t, nil
}
