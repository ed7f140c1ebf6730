package block

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"encoding/hex"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/internal/script"
)

func TestRealBlocksAgreeWithBtcd(t *testing.T) {
	const bip34Height = 227_931
	var b Block
	for _, path := range realdata.Glob(t, "mainnet", "[rs]*/*.bin") {
		require.NoError(t, b.Decode(realdata.Read(t, path)), path)
		requireAgreesWithBtcd(t, &b)
		want, err := strconv.ParseInt(strings.TrimSuffix(filepath.Base(path), ".bin"), 10, 64)
		require.NoError(t, err)
		if got, _ := CoinbaseHeight(b.Raw[:160]); want >= bip34Height {
			require.Equal(t, want, got)
		}
	}
}

func TestRealBlockFilesAgreeWithBtcd(t *testing.T) {
	var b Block
	for _, path := range append(realdata.Glob(t, "chains", "*/blk*.dat"), realdata.Btcd(t, "blk_0_to_14131.dat")) {
		file, blocks := realdata.Read(t, path), 0
		for ; len(file) >= 8; blocks++ {
			end := 8 + int(binary.LittleEndian.Uint32(file[4:]))
			if end == 8 || end > len(file) {
				break // preallocated space, or a torn tail
			}
			require.NoError(t, b.Decode(file[8:end]), path)
			requireAgreesWithBtcd(t, &b)
			file = file[end:]
		}
		require.NotZero(t, blocks, path)
	}
}

func TestHugeTransactionsAgreeWithBtcd(t *testing.T) {
	var b Block
	for _, path := range realdata.Glob(t, "mainnet/transactions", "*.bin") {
		var tx wire.MsgTx
		require.NoError(t, tx.Deserialize(bytes.NewReader(realdata.Read(t, path))))
		require.NoError(t, b.Decode(serialize(t, coinbaseTx(), &tx)), path)
		requireAgreesWithBtcd(t, &b)
	}
}

func TestMarketTradesInTheRun(t *testing.T) {
	const seller = SighashSingle | SighashAnyoneCanPay
	var b Block
	var multiInput, anyoneCanPay, sellers, signNone int
	for _, path := range realdata.Glob(t, "mainnet/run-831328", "*.bin") {
		require.NoError(t, b.Decode(realdata.Read(t, path)))
		for _, tx := range b.Txs {
			if tx.Inputs < 2 {
				continue
			}
			var all Sighash
			for _, in := range b.Inputs[tx.FirstInput:][:tx.Inputs] {
				all |= in.Sighash
			}
			multiInput++
			if all&SighashAnyoneCanPay != 0 {
				anyoneCanPay++
			}
			if all&seller == seller {
				sellers++
			}
			if all == SighashAll|SighashNone|SighashAnyoneCanPay {
				signNone++ // P2WSH multisig, with one signer's NONE|ANYONECANPAY
			}
		}
	}
	require.Equal(t, []int{5172, 648, 626, 3}, []int{multiInput, anyoneCanPay, sellers, signNone})
}

// The spent output tells where a signature must be, which Decode has to infer.
func TestSighashAgreesWithThePrevouts(t *testing.T) {
	var b Block
	checked := map[script.Type]int{}
	for _, path := range realdata.Glob(t, "mainnet/prevouts", "*.csv") {
		rows, err := csv.NewReader(bytes.NewReader(realdata.Read(t, path))).ReadAll()
		require.NoError(t, err)
		name := strings.TrimSuffix(filepath.Base(path), ".csv")
		require.NoError(t, b.Decode(realdata.Read(t, realdata.Path(t, "mainnet/scattered/"+name+".bin"))))
		require.Len(t, b.Inputs, len(rows), "the header row stands for the coinbase")
		var block wire.MsgBlock
		require.NoError(t, block.Deserialize(bytes.NewReader(b.Raw)))
		var inputs []*wire.TxIn
		for _, tx := range block.Transactions {
			inputs = append(inputs, tx.TxIn...)
		}
		for i := 1; i < len(rows); i++ {
			spent, err := hex.DecodeString(rows[i][3])
			require.NoError(t, err)
			_, kind := script.AppendKey(nil, spent)
			var hashType byte
			switch in := inputs[i]; {
			case kind == script.P2PKH || kind == script.P2PK:
				hashType = in.SignatureScript[in.SignatureScript[0]]
			case kind == script.P2TR && len(in.Witness) == 1 && len(in.Witness[0]) == 64:
				hashType = 1
			case kind == script.P2WPKH || kind == script.P2TR && len(in.Witness) == 1:
				hashType = in.Witness[0][len(in.Witness[0])-1]
			default:
				continue
			}
			require.Equal(t, sighashOf(hashType), b.Inputs[i].Sighash, "input %d of %s", i, name)
			checked[kind]++
		}
	}
	require.Len(t, checked, 4)
	t.Log(checked)
}
