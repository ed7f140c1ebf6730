package gateway

import (
	"context"
	"fmt"
	"strings"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
)

func parseHash(text, what string) (schema.Hash, error) {
	text = strings.TrimSpace(text)
	hash, err := chainhash.NewHashFromStr(text)
	if err != nil || len(text) != chainhash.MaxHashStringSize {
		return schema.Hash{}, invalid(fmt.Errorf("%s is 64 hexadecimal digits", what))
	}
	return schema.HashOf(hash), nil
}

func (q *query) findTx(ctx context.Context, txid string) (schema.Pos, error) {
	id, err := parseHash(txid, "a txid")
	if err != nil {
		return 0, err
	}
	found, err := q.FindTxs(ctx, []schema.Hash{id})
	if err != nil {
		return 0, err
	}
	if found[0] == graph.None {
		return 0, q.notFound("transaction " + id.String())
	}
	return found[0], nil
}

// findAddress gives an address's usual spelling, and its position or 0.
func (q *query) findAddress(ctx context.Context, text string) (string, schema.Pos, error) {
	key, err := script.ParseAddress(text, q.params)
	if err != nil {
		return "", 0, invalid(err)
	}
	found, err := q.FindAddresses(ctx, [][]byte{key})
	if err != nil {
		return "", 0, err
	}
	return q.name(key), found[0], nil
}

// address is nil for a key that has no printable form, and for no key.
func (q *query) address(key []byte) *string {
	if len(key) > 0 {
		if text, ok := script.Address(key, q.params); ok {
			return &text
		}
	}
	return nil
}

// name is an owner's address, or else stands for its script.
func (q *query) name(key []byte) string {
	return string(script.AppendName(nil, key, q.params))
}

// names names owners, none of which is 0.
func (q *query) names(ctx context.Context, owners []schema.Pos) ([]string, error) {
	keys, err := q.Keys(ctx, owners)
	if err != nil {
		return nil, err
	}
	return graph.Column(keys, func(key *[]byte) string { return q.name(*key) }), nil
}
