// Package oracle works out what Assay should say of some blocks in the plainest
// way, with btcd and maps, and compares that with what the commands print. Of
// Assay it uses only the list of where the blocks lie, and the CoinJoin verdicts.
package oracle

import (
	"bytes"
	"testing"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/services/parser/source"
)

// Chain is the best regtest chain of a source, by height from the genesis block.
type Chain []*wire.MsgBlock

// Read decodes a whole source.
func Read(tb testing.TB, path string) Chain {
	tb.Helper()
	plan, err := source.Survey(tb.Context(), source.Request{Path: path, From: -1, To: -1}, nil)
	require.NoError(tb, err)
	reader, err := source.Open(plan.Dir)
	require.NoError(tb, err)
	defer reader.Close()
	chain := make(Chain, len(plan.Blocks))
	var b block.Block
	for height, at := range plan.Blocks {
		require.EqualValues(tb, height, at.Height)
		require.NoError(tb, reader.Block(at, &b))
		chain[height] = new(wire.MsgBlock)
		require.NoError(tb, chain[height].Deserialize(bytes.NewReader(b.Raw)))
	}
	return chain
}

// Window says which part of a Chain was scanned.
type Window struct {
	From int
	// Undo says that the coins from below From are known.
	Undo bool
}
