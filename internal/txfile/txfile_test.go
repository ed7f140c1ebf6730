package txfile

import (
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

var (
	id      = strings.Repeat("ab", 32)
	esplora = `{"txid":"` + id + `","vin":[{"txid":"` + id + `","prevout":{"scriptpubkey":"51","value":30000000}}],"vout":[{"scriptpubkey":"52","value":29000000}],"status":{"block_time":7}}`
	core    = `{"txid":"` + id + `","vin":[{"txid":"` + id + `","prevout":{"value":0.3,"scriptPubKey":{"hex":"51"}}}],"vout":[{"value":0.29000000,"scriptPubKey":{"hex":"52"}}]`
	want    = id + " [{{30000000 [81]} true 0}] [{29000000 [82]}] 7"

	genesis, genesisTx = func() (string, string) {
		var b, tx bytes.Buffer
		_, _ = chaincfg.MainNetParams.GenesisBlock.Serialize(&b), chaincfg.MainNetParams.GenesisBlock.Transactions[0].Serialize(&tx)
		return hex.EncodeToString(b.Bytes()), hex.EncodeToString(tx.Bytes())
	}()
)

func describe(tx *Tx) string { return fmt.Sprint(tx.ID, " ", tx.Inputs, " ", tx.Outputs, " ", tx.Time) }

// outcomes gives each transaction, or error, as text.
func outcomes(r io.Reader) (all []string) {
	for tx, err := range Read(r) {
		if err != nil {
			all = append(all, err.Error())
		} else {
			all = append(all, describe(tx))
		}
	}
	return all
}

func zipped(text string) string {
	var b strings.Builder
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.String()
}

func forms() map[string]string {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(esplora + "\r\n" + esplora)
	return map[string]string{
		"lines":      esplora + "\r\n\r\n" + core + `,"blocktime":7}`,
		"array":      "\ufeff[\n " + esplora + ",\n " + esplora + "\n]\n",
		"time last":  `{"tx":[` + core + "}," + core + `}],"time":7}`,
		"envelope":   `{"result":{"time":7,"tx":[` + core + "}," + core + `}]},"error":null,"id":1}`,
		"batch":      `[{"result":` + esplora + `},{"result":` + esplora + `}]`,
		"upper case": strings.ToUpper(esplora + esplora),
		"gzip":       zipped(esplora) + zipped(esplora),
		"UTF-16":     wide,
	}
}

func TestFormsAgree(t *testing.T) {
	for name, text := range forms() {
		assert.Equal(t, []string{want, want}, outcomes(strings.NewReader(text)), name)
	}
	raw, _ := hex.DecodeString(genesis)
	block := outcomes(bytes.NewReader(raw))
	require.Regexp(t, `^4a5e1e4b\w+ \[\] \[\{5000000000 .* 1231006505$`, block[0])
	for _, text := range []string{genesis, " 0x" + genesis + "\r\n", `["` + strings.ToUpper(genesis) + `"]`, `{"result":"` + genesis + `"}`,
		zipped(string(raw)), `{"time":1,"hex":"` + genesisTx + `","blocktime":1231006505}`} {
		assert.Equal(t, block, outcomes(strings.NewReader(text)), text)
	}
}

var badRecords = map[string]string{
	esplora[:40]:                         "broken JSON",
	esplora[:len(id)+11]:                 "broken JSON",
	esplora[:len(id)+18]:                 "broken JSON", // the next line passes for an input
	"Transactions of May":                "neither a JSON object nor hex",
	id:                                   "a txid alone",
	`{"tx":["` + id + `","` + id + `"]}`: "a txid alone",
	genesisTx[:100]:                      "cut short",
	genesisTx[1:]:                        "odd number",
	genesis[:len(genesis)-1] + "1":       "merkle root",
	`{"error":{"code":-5}}`:              `an error: {"code":-5}`,
	`{"name":1}`:                         "no transaction",
	strings.Replace(esplora, "29000000", "0.29", 1):       `output 0: the value "0.29" is not in whole satoshis`,
	strings.Replace(esplora, "29000000", "1.00000000", 1): "not in whole satoshis",
	strings.Replace(esplora, "30000000", "-1", 1):         "input 0",
	strings.Replace(esplora, `"52"`, `"5x"`, 1):           "not hex",
	strings.Replace(esplora, `"52"`, "null", 1):           `no "scriptpubkey"`,
	strings.Replace(esplora, id, "ab", 1):                 "64 hexadecimal",
	strings.Replace(core, "0.29000000", "1e-9", 1) + "}":  "8 decimals",
}

func TestBadRecordsAreNamedAndPassed(t *testing.T) {
	for bad, message := range badRecords {
		got := outcomes(strings.NewReader(esplora + "\n\n" + bad + "\n" + esplora + "\n" + esplora))
		require.Len(t, got, 4, bad)
		assert.Equal(t, []string{want, want, want}, []string{got[0], got[2], got[3]}, bad)
		assert.Regexp(t, "^line 3: ", got[1])
		assert.Contains(t, got[1], message)
	}
	got := outcomes(strings.NewReader("{\"time\":7,\"tx\":[\n" + core + "},\n{\n\"vin\":[]},\n" + core + "}]}"))
	assert.Equal(t, []string{want, "line 3: the transaction has no inputs", want}, got)
}

func TestACutFileIsNeverTakenForWhole(t *testing.T) {
	for _, whole := range []string{forms()["array"][3:], forms()["envelope"], zipped(forms()["lines"])} {
		whole = strings.TrimSpace(whole)
		for size := 1; size < len(whole); size++ {
			var failed bool
			for _, err := range Read(strings.NewReader(whole[:size])) {
				failed = failed || err != nil
			}
			require.True(t, failed, "%q", whole[:size])
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(e)}, len(p))), nil
}

func TestLimits(t *testing.T) {
	for message, r := range map[string]io.Reader{
		"over 4,000,000 bytes":     endless(0),
		"over the limit of 128":    io.MultiReader(strings.NewReader(`{"a":"`), endless('a')),
		"over the limit of 100000": strings.NewReader(`{"tx":[` + strings.Repeat("{},", MaxTxs) + "{}]}"),
	} {
		got := outcomes(r)
		require.Len(t, got, 1)
		assert.Contains(t, got[0], message)
	}
}

// However a text arrives, it reads the same.
func FuzzRead(f *testing.F) {
	for _, text := range forms() {
		f.Add([]byte(text))
	}
	for text := range badRecords {
		f.Add([]byte(text + "\n" + genesisTx))
	}
	raw, _ := hex.DecodeString(genesisTx)
	f.Add(raw)
	f.Add([]byte(strings.Replace(esplora, `"prevout"`, `"scriptsig":"0100","witness":["","50","c0"],"prevout"`, 1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		txs := func(r io.Reader) (all []string) {
			for tx, err := range Read(r) {
				if err == nil {
					require.NotEmpty(t, tx.Outputs)
					all = append(all, fmt.Sprint(tx.Line, describe(tx)))
				}
			}
			return all
		}
		require.Equal(t, txs(bytes.NewReader(data)), txs(iotest.OneByteReader(bytes.NewReader(data))))
	})
}
