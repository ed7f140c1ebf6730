package export

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

// split is a chain in which one transaction joins two coins, and pays two others.
func split() (*craft.Chain, *wire.MsgTx) {
	c := craft.New()
	coins := c.Mint(c.P2WPKH(3*craft.BTC), c.P2SH(craft.BTC))
	tx := craft.Spend(coins, c.P2WPKH(craft.BTC), c.P2SH(2*craft.BTC))
	c.Mine(time.Minute, tx)
	return c, tx
}

func label(t *testing.T, a *harness.Assay, address, text string) {
	path := filepath.Join(t.TempDir(), "case.txt")
	require.NoError(t, os.WriteFile(path, []byte(address), 0o600))
	a.OK("labels", "import", path, "--label", text, "--category", "theft", "--whole-entity")
}

func TestLabelsStayTextInTablesAndInATrace(t *testing.T) {
	t.Parallel()
	c, tx := split()
	a, txid := harness.New(t), tx.TxHash().String()
	a.Scan(c.Write(t))
	const text = `=SUM("a",1)</data> & <b>`
	address := harness.One[harness.Tx](a, "tx", txid).Inputs[0].Address
	label(t, a, address, text)

	dir, r := export(t, a, "csv")
	require.NotNil(t, r.LabelsVersion)
	for name, want := range map[string][]string{"addresses.csv": {address, "p2wpkh", "1", address}, "entities.csv": {address, "2", "1"}} {
		rows, err := csv.NewReader(strings.NewReader(files(t, dir)[name])).ReadAll()
		require.NoError(t, err)
		require.Contains(t, rows, append(want, "'"+text, "theft", "case"))
	}

	type element struct {
		ID     string `xml:"id,attr"`
		Source string `xml:"source,attr"`
		Target string `xml:"target,attr"`
		Data   []struct {
			Key   string `xml:"key,attr"`
			Value string `xml:",chardata"`
		} `xml:"data"`
	}
	edges := func(args ...string) (edges []string) {
		var g struct {
			Nodes []element `xml:"graph>node"`
			Edges []element `xml:"graph>edge"`
		}
		dir, _ := export(t, a, append([]string{"graphml"}, args...)...)
		require.NoError(t, xml.Unmarshal([]byte(files(t, dir)["trace.graphml"]), &g))
		names := map[string]string{}
		for _, n := range g.Nodes {
			data := map[string]string{}
			for _, d := range n.Data {
				data[d.Key] = d.Value
			}
			require.NotContains(t, names, n.ID)
			names[n.ID] = data["kind"] + data["vout"] + data["label"] + data["reason"]
		}
		for _, e := range g.Edges {
			edges = append(edges, names[e.Source]+" "+e.Data[0].Value+" "+names[e.Target])
		}
		return edges
	}
	require.ElementsMatch(t, []string{
		"output0" + text + " 300000000 transaction", "transaction 75000000 output0unspent", "transaction 150000000 output1unspent",
	}, edges(address))
	require.ElementsMatch(t, []string{
		"output0" + text + "hop-limit 100000000 transaction", "transaction 100000000 output0",
	}, edges(txid+":0", "--backward", "--policy", "fifo", "--hops", "1"))

	dir, _ = export(t, a, "parquet")
	require.Equal(t, []struct{ Label string }{{text}}, query[struct{ Label string }](t, dir, "SELECT label FROM addresses WHERE label IS NOT NULL"))
}

func TestARefusedExportLeavesNothing(t *testing.T) {
	t.Parallel()
	c, _ := split()
	a, out := harness.New(t), filepath.Join(t.TempDir(), "out")
	a.Run("export", "csv", "--out", out).Expect(t, 1, "assay scan")
	a.Scan(c.Write(t))
	a.Run("export", "csv", "--out", out, "--from", "3").Expect(t, 1, "blocks 0 to 2")
	a.Run("export", "csv", "--out", out, "--from", "2", "--to", "1").Expect(t, 2, "below from")
	a.Run("export", "csv", "--out", out, "--tables", "coins").Expect(t, 2, "choose from blocks")
	a.Run("export", "graphml", strings.Repeat("a", 64), "--out", out).Expect(t, 1, "not in the graph")
	a.Run("export", "excel").Expect(t, 2)
	require.NoDirExists(t, out)

	dir, r := export(t, a, "tagpack")
	require.Equal(t, map[string]int64{"tags": 0}, r.Rows)
	before := files(t, dir)
	a.Run("export", "tagpack", "--out", dir).Expect(t, 1, "is not empty")
	require.Equal(t, before, files(t, dir))
}

type answer struct {
	Message, Revision string
	Pieces            []string
	NextPiece         string `json:"next_piece"`
	Chunks            []struct {
		File string
		Data []byte
	}
}

func TestAnExportKeepsToItsRevision(t *testing.T) {
	t.Parallel()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	a, address := harness.New(t), free.Addr().String()
	require.True(t, a.Start("serve", "--listen", address).Await("ready", 1))
	token, err := os.ReadFile(filepath.Join(a.Data, "token"))
	require.NoError(t, err)
	post := func(revision, piece string) (code int, got answer) {
		body := fmt.Sprintf(`{"format": "csv", "revision": %q, "piece": %q}`, revision, piece)
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+address+"/v1/export", strings.NewReader(body))
		require.NoError(t, err)
		req.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(token)))
		res, err := http.DefaultClient.Do(req)
		require.NoError(t, err)
		defer res.Body.Close()
		text, err := io.ReadAll(res.Body)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(text, &got))
		return res.StatusCode, got
	}

	c, tx := split()
	rival := c.Fork()
	c.Mine(time.Minute)
	a.Scan(c.Write(t))
	dir, _ := export(t, harness.New(t).With("ASSAY_SERVER="+address, "ASSAY_TOKEN="+string(token)), "csv")
	want := files(t, dir)
	delete(want, "export.json")
	_, first := post("", "")
	finish := func() map[string]string {
		got := map[string]string{}
		add := func(a answer) {
			for _, chunk := range a.Chunks {
				got[chunk.File] += string(chunk.Data)
			}
		}
		add(first)
		for _, piece := range first.Pieces {
			code, next := post(first.Revision, piece)
			require.Equal(t, http.StatusOK, code, next.Message)
			add(next)
		}
		return got
	}

	// The new blocks spend exported outputs, join their owners, and get the old layers compacted.
	label(t, a, harness.One[harness.Tx](a, "tx", tx.TxHash().String()).Outputs[0].Address, "Later")
	c.Mine(time.Minute, craft.Spend(craft.Coins(tx), c.P2SH(craft.BTC)))
	for range 5 {
		c.Mine(time.Minute)
		c.Mine(time.Minute)
		a.Scan(c.Write(t))
		require.Equal(t, want, finish())
	}
	newer, _ := export(t, a, "csv", "--to", "3")
	require.NotEqual(t, want["outputs.csv"], files(t, newer)["outputs.csv"])
	require.Equal(t, want, finish(), "from a server that has since exported another revision")

	for _, piece := range []string{"blocks.0.9", "blocks.3.1", "findings.sweep.0", "end"} {
		code, _ := post(first.Revision, piece)
		require.Equal(t, http.StatusBadRequest, code, piece)
	}
	for rival.Height() <= c.Height() {
		rival.Mine(time.Minute)
	}
	a.Scan(rival.Write(t))
	code, refusal := post(first.Revision, first.Pieces[0])
	require.Equal(t, http.StatusBadRequest, code)
	require.Contains(t, refusal.Message, "block 3, with which the export began, was reorganised")
}
