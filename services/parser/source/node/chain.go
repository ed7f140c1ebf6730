package node

import (
	"cmp"
	"context"
	"encoding/hex"
	"slices"
	"time"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/services/parser/source/header"
)

// bestTime keeps a node that hangs from stalling whoever polls it.
const bestTime = 30 * time.Second

// Best returns the hash of the node's tip. It does not wait for a node that is away.
func (c *Client) Best(ctx context.Context) (hash chainhash.Hash, err error) {
	ctx, cancel := context.WithTimeout(ctx, bestTime)
	defer cancel()
	replies, err := c.once(ctx, smallAnswer, ask("getbestblockhash"))
	if err == nil {
		err = replies[0].into(&hash)
	}
	return hash, c.named(err)
}

// Info describes a node's best chain.
type Info struct {
	Genesis chainhash.Hash
	Height  int64
	// Signet is the network, if the node tells its signet's challenge.
	Signet *chaincfg.Params
	// Syncing is set if the node says so. btcd never does.
	Syncing bool
	// Pruned is nil if the node does not say. First is where a pruned Core's blocks begin.
	Pruned *bool
	First  *int64
}

// Info asks for it in one request.
func (c *Client) Info(ctx context.Context) (info Info, err error) {
	replies, err := c.batch(ctx, smallAnswer, ask("getblockhash", 0), ask("getblockcount"), ask("getblockchaininfo"))
	if err != nil {
		return info, err
	}
	var more struct {
		Pruned               *bool
		InitialBlockDownload bool
		PruneHeight          *int64
		Challenge            string `json:"signet_challenge"`
	}
	_ = replies[2].into(&more) // btcd's limited user may not ask
	info.Pruned, info.First, info.Syncing = more.Pruned, more.PruneHeight, more.InitialBlockDownload
	if challenge, _ := hex.DecodeString(more.Challenge); len(challenge) > 0 {
		custom := chaincfg.CustomSignetParams(challenge, nil)
		info.Signet = network.Signet(network.MagicOf(&custom))
	}
	err = cmp.Or(replies[0].into(&info.Genesis), replies[1].into(&info.Height))
	return info, c.named(err)
}

// each calls a method once for each key, in one request. It fails if any call does.
func each[K, V any](ctx context.Context, c *Client, limit int64, keys []K, question func(K) call, answer func(*reply) (V, error)) ([]V, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	calls, values := make([]call, len(keys)), make([]V, len(keys))
	for i, key := range keys {
		calls[i] = question(key)
	}
	replies, err := c.batch(ctx, limit, calls...)
	for i := range replies {
		if values[i], err = answer(&replies[i]); err != nil {
			return values[:i], c.named(err)
		}
	}
	return values[:len(replies)], err
}

// Hashes returns the best chain's blocks at some heights.
func (c *Client) Hashes(ctx context.Context, heights []int64) ([]chainhash.Hash, error) {
	return each(ctx, c, smallAnswer, heights, func(height int64) call { return ask("getblockhash", height) },
		func(r *reply) (hash chainhash.Hash, err error) { err = r.into(&hash); return hash, err })
}

// Headers returns the headers of some blocks, each of which has the hash asked for.
func (c *Client) Headers(ctx context.Context, hashes []chainhash.Hash) ([]header.Header, error) {
	headers, err := each(ctx, c, smallAnswer, hashes, func(hash chainhash.Hash) call { return ask("getblockheader", hash.String(), false) },
		func(r *reply) (header.Header, error) {
			raw, err := r.bytes()
			if err != nil || len(raw) != header.Size {
				return header.Header{}, cmp.Or(err, errNoRPC)
			}
			return header.Parse(raw), nil
		})
	if err == nil && !slices.EqualFunc(headers, hashes, func(h header.Header, hash chainhash.Hash) bool { return h.Hash == hash }) {
		err = c.named(refuse("it gave another header than was asked for"))
	}
	return headers, err
}

// Tip ends a branch that the node knows.
type Tip struct {
	Hash   chainhash.Hash
	Height int64
	Status string // "invalid" if the node rejects a block of the branch
}

// Tips lists them all.
func (c *Client) Tips(ctx context.Context) (tips []Tip, err error) {
	replies, err := c.batch(ctx, smallAnswer, ask("getchaintips"))
	if err == nil {
		err = c.named(replies[0].into(&tips))
	}
	return tips, err
}
