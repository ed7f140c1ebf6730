package sourcetest

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"
)

// Core stands in, on loopback, for the RPC and REST interfaces of Bitcoin Core.
// While it is being called, change it only in Before or With.
type Core struct {
	URL, Cookie string
	// Secret is what the cookie file holds.
	Secret string

	// Invalid are the tips of branches that it rejects.
	Invalid       []*Block
	PruneHeight   int64
	Syncing, REST bool
	// Verbose holds Core's own answers to getblock at verbosity 3.
	Verbose map[chainhash.Hash]json.RawMessage
	// Before runs before each call. A code above 0 is the HTTP status to answer with, and one below 0 the call's error.
	Before func(method string) (code int)
	// Requests counts those of HTTP, and Calls what they hold, with getblock's verbosity.
	Requests int
	Calls    map[string]int

	tb     testing.TB
	mu     sync.Mutex
	best   map[int64]*Block
	tip    *Block
	blocks map[string]*Block
}

// NewCore serves a chain.
func NewCore(tb testing.TB, chain ...*Block) *Core {
	c := &Core{tb: tb, Cookie: filepath.Join(tb.TempDir(), ".cookie"), Calls: map[string]int{}, best: map[int64]*Block{}, blocks: map[string]*Block{}}
	c.Adopt(chain...)
	c.NewCookie()
	server := httptest.NewServer(c)
	tb.Cleanup(server.Close)
	c.URL = server.URL
	return c
}

// With runs a function between two requests.
func (c *Core) With(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}

// Adopt puts blocks in the best chain, whose tip the last becomes. The node keeps those that they replace.
func (c *Core) Adopt(blocks ...*Block) {
	for _, b := range blocks {
		c.tip, c.best[b.Height], c.blocks[b.Hash.String()] = b, b, b
	}
}

// Forget erases blocks, which must have left the best chain.
func (c *Core) Forget(blocks ...*Block) {
	for _, b := range blocks {
		delete(c.blocks, b.Hash.String())
	}
}

// NewCookie does what Core does at each start.
func (c *Core) NewCookie() {
	c.Secret = "__cookie__:" + rand.Text()
	require.NoError(c.tb, os.WriteFile(c.Cookie, []byte(c.Secret), 0o600))
}

func (c *Core) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Requests++
	if hash, ok := strings.CutPrefix(r.URL.Path, "/rest/spenttxouts/"); ok {
		c.spent(w, c.blocks[strings.TrimSuffix(hash, ".bin")])
		return
	}
	var calls []struct {
		ID     any
		Method string
		Params []any
	}
	if user, password, _ := r.BasicAuth(); user+":"+password != c.Secret || json.NewDecoder(r.Body).Decode(&calls) != nil {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	replies := make([]map[string]any, len(calls))
	for i, call := range calls {
		var result, failure any
		code := 0
		if c.Before != nil {
			code = c.Before(call.Method)
		}
		if code > 0 {
			http.Error(w, "Work queue depth exceeded", code)
			return
		}
		if code == 0 {
			result, code = c.answer(call.Method, call.Params)
		}
		if code != 0 {
			failure = map[string]any{"code": code, "message": "refused"}
		}
		replies[i] = map[string]any{"id": call.ID, "result": result, "error": failure}
	}
	_ = json.NewEncoder(w).Encode(replies) // the caller may have left
}

func (c *Core) answer(method string, params []any) (result any, code int) {
	if method == "getblock" {
		method += []string{"0", "1", "2", "3"}[int(params[1].(float64))]
	}
	switch c.Calls[method]++; method {
	case "getblockcount":
		return c.tip.Height, 0
	case "getbestblockhash":
		return c.tip.Hash.String(), 0
	case "getblockchaininfo":
		return map[string]any{"pruned": c.PruneHeight > 0, "pruneheight": c.PruneHeight, "initialblockdownload": c.Syncing}, 0
	case "getchaintips":
		tips := []any{map[string]any{"hash": c.tip.Hash.String(), "height": c.tip.Height, "status": "active"}}
		for _, b := range c.Invalid {
			tips = append(tips, map[string]any{"hash": b.Hash.String(), "height": b.Height, "status": "invalid"})
		}
		return tips, 0
	case "getblockhash":
		if b := c.best[int64(params[0].(float64))]; b != nil && b.Height <= c.tip.Height {
			return b.Hash.String(), 0
		}
		return nil, -8
	}
	switch b := c.blocks[params[0].(string)]; {
	case b == nil:
		return nil, -5
	case method == "getblockheader":
		return hex.EncodeToString(b.Raw[:wire.MaxBlockHeaderPayload]), 0
	case b.Height < c.PruneHeight:
		return nil, -1
	case method == "getblock0":
		return hex.EncodeToString(b.Raw), 0
	case method == "getblock3":
		return c.Verbose[b.Hash], 0
	default:
		return map[string]any{"size": len(b.Raw)}, 0
	}
}

func (c *Core) spent(w http.ResponseWriter, b *Block) {
	if !c.REST || b == nil {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	c.Calls["spenttxouts"]++
	var out bytes.Buffer // which takes every write
	_ = wire.WriteVarInt(&out, 0, uint64(len(b.Spent)+1))
	out.WriteByte(0)
	for _, tx := range b.Spent {
		_ = wire.WriteVarInt(&out, 0, uint64(len(tx)))
		for _, prevout := range tx {
			_ = wire.WriteTxOut(&out, 0, 0, wire.NewTxOut(prevout.Value, prevout.Script))
		}
	}
	_, _ = out.WriteTo(w)
}
