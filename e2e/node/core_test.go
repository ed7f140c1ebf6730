package node

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

// answer is Core's own to getblock.
type answer struct {
	Hash, PreviousBlockHash, MerkleRoot chainhash.Hash
	Height, Time                        int64
	Version                             int32
	Nonce                               uint32
	Bits                                string
	Tx                                  []struct {
		Txid, Hex string
		Fee       json.Number
		Vin       []struct {
			Prevout struct {
				Value        json.Number
				ScriptPubKey struct{ Address string }
			}
		}
	}
}

// serve returns a pruned mainnet node whose only block is that of an answer.
func serve(t *testing.T, name string) (*st.Core, *answer) {
	text, a := realdata.Read(t, realdata.Path(t, "mainnet/core-json/"+name+".json.gz")), new(answer)
	require.NoError(t, json.Unmarshal(text, a))
	bits, err := strconv.ParseUint(a.Bits, 16, 32)
	require.NoError(t, err)
	header := wire.BlockHeader{Version: a.Version, PrevBlock: a.PreviousBlockHash, MerkleRoot: a.MerkleRoot, Timestamp: time.Unix(a.Time, 0), Bits: uint32(bits), Nonce: a.Nonce}
	var raw bytes.Buffer
	require.NoError(t, header.Serialize(&raw))
	require.NoError(t, wire.WriteVarInt(&raw, 0, uint64(len(a.Tx))))
	for _, tx := range a.Tx {
		data, err := hex.DecodeString(tx.Hex)
		require.NoError(t, err)
		raw.Write(data)
	}
	core := st.NewCore(t, &st.Block{Hash: *chaincfg.MainNetParams.GenesisHash}, &st.Block{Hash: a.Hash, Height: a.Height, Raw: raw.Bytes()})
	core.With(func() { core.PruneHeight, core.Verbose = a.Height, map[chainhash.Hash]json.RawMessage{a.Hash: text} })
	return core, a
}

func satoshis(t *testing.T, btc json.Number) *int64 {
	amount, ok := new(big.Rat).SetString(btc.String())
	require.True(t, ok && amount.Mul(amount, big.NewRat(1e8, 1)).IsInt())
	return new(amount.Num().Int64())
}

func TestPrevoutsAndFeesAreThoseThatCoreGives(t *testing.T) {
	t.Parallel()
	for _, height := range []int{71036, 361582, 739990} {
		core, want := serve(t, fmt.Sprintf("getblock3-%06d", height))
		a := harness.New(t)
		status := a.Scan(core.URL, "--node-cookie", core.Cookie)
		require.Equal(t, "mainnet", status.Network)
		require.Equal(t, want.Hash.String(), status.Tip)
		require.Zero(t, status.UnknownFees)
		var txids []string
		for _, tx := range want.Tx[1:] {
			txids = append(txids, tx.Txid)
		}
		for i, got := range harness.Each[harness.Tx](a, "tx", txids) {
			tx := want.Tx[i+1]
			require.Equal(t, satoshis(t, tx.Fee), got.Fee)
			for j, in := range tx.Vin {
				require.Equal(t, satoshis(t, in.Prevout.Value), got.Inputs[j].Value)
				if address := in.Prevout.ScriptPubKey.Address; address != "" {
					require.Equal(t, address, got.Inputs[j].Address)
				}
			}
		}
		requireNoSecret(t, core.Secret[len("__cookie__:"):], a.Data)
	}
}

func TestAnOldCoreLeavesPrevoutsUnknown(t *testing.T) {
	t.Parallel()
	core, want := serve(t, "getblock2-100000")
	status := harness.New(t).Scan(core.URL, "--node-cookie", core.Cookie)
	require.Equal(t, want.Hash.String(), status.Tip)
	require.EqualValues(t, len(want.Tx)-1, status.UnknownFees)
}

func TestAWindowFromRESTIsThatFromUndoFiles(t *testing.T) {
	t.Parallel()
	chain, folder := st.Chain(120, 3), st.NewFolder(t, 0)
	folder.Add(0, chain...)
	core, a := st.NewCore(t, chain...), harness.New(t)
	core.With(func() { core.REST = true })
	a.Scan(core.URL, "--node-cookie", core.Cookie, "--from=40", "--to=90", "--range-size=4kB")
	a.Scan(core.URL, "--node-cookie", core.Cookie)
	want := harness.Fresh(t, folder.Dir, "--from=40")
	require.Equal(t, want, a.Answer())
	require.Positive(t, want.EarlierInputs)

	old := st.NewFolder(t, 0) // Core before 0.15 left most heights out too
	for _, b := range st.Chain(120, 3) {
		for _, spent := range b.Spent {
			for i := range spent {
				spent[i].Height = 0
			}
		}
		old.Add(0, b)
	}
	require.Equal(t, want, harness.Fresh(t, old.Dir, "--from=40", "--range-size=4kB"))
}

func TestAReorgDuringTheParseThatErasesBlocks(t *testing.T) {
	t.Parallel()
	old, folder := st.Chain(60, 3), st.NewFolder(t, 0)
	fork := slices.Concat(old[:31], old[30].Extend(35, 4))
	folder.Add(0, fork...)
	core, a := st.NewCore(t, old...), harness.New(t)
	core.With(func() {
		core.REST, core.Before = true, func(string) int {
			if core.Calls["getblock0"] == 5 {
				core.Adopt(fork...)
				core.Forget(old[31:]...)
			}
			return 0
		}
	})
	a.Scan(core.URL, "--node-cookie", core.Cookie, "--range-size=4kB")
	require.Equal(t, harness.Fresh(t, folder.Dir), a.Answer())
	core.With(func() {
		require.Zero(t, core.Calls["spenttxouts"]+core.Calls["getblock3"], "a whole chain needs no prevouts")
	})
}
