package gateway

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	maxResults = 50
	// Of this many matches, those in the graph come first.
	maxMatches = 2000
)

var (
	heightText  = regexp.MustCompile(`^#?\d{1,3}([, ]?\d{3}){0,2}$`)
	hashText    = regexp.MustCompile(`^(?:0x)?([[:xdigit:]]{64})(?::(\d{1,9}))?$`)
	addressText = regexp.MustCompile(`^(?i:bitcoin:)?([[:alnum:]]{14,})(?:\?.*)?$`)
)

// Search implements the RPC.
func (s *Server) Search(ctx context.Context, req *assayv1.SearchRequest) (*assayv1.SearchResponse, error) {
	text := strings.TrimSpace(req.GetText())
	return read(ctx, s, func(q *query) (*assayv1.SearchResponse, error) {
		answer := new(assayv1.SearchResponse)
		result, note, err := q.named(ctx, text)
		if err != nil {
			return nil, err
		}
		if answer.Note = nullIfEmpty(note); result != nil {
			answer.Results = append(answer.Results, result)
		}
		return answer, q.addLabelled(ctx, answer, text)
	})
}

// named finds what a text is the name of, or says why there is none though it looks like one.
func (q *query) named(ctx context.Context, text string) (_ *assayv1.SearchResult, note string, err error) {
	if heightText.MatchString(text) {
		height, _ := strconv.ParseInt(strings.NewReplacer("#", "", ",", "", " ", "").Replace(text), 10, 64)
		note = q.absent(fmt.Sprint("block ", height))
		var found *assayv1.SearchResult
		err := graph.Scan(ctx, q.View, schema.Blocks, graph.Points([]schema.Pos{schema.BlockStart(height)}), func(int, *schema.Block, []byte) {
			found, note = blockResult(height), ""
		})
		return found, note, err
	}
	if m := hashText.FindStringSubmatch(text); m != nil {
		hash, _ := parseHash(m[1], "")
		txs, err := q.FindTxs(ctx, []schema.Hash{hash})
		if err != nil {
			return nil, "", err
		}
		if txs[0] != graph.None {
			result := &assayv1.SearchResult{Kind: "transaction", Id: hash.String(), Seen: true}
			if vout, err := strconv.ParseUint(m[2], 10, 32); err == nil {
				result.Vout = new(uint32(vout))
			}
			return result, "", nil
		}
		blocks, err := q.FindBlocks(ctx, []schema.Hash{hash})
		if err != nil || blocks[0] == graph.None {
			return nil, q.absent("a transaction or block with that hash"), err
		}
		return blockResult(blocks[0].Height()), "", nil
	}
	m := addressText.FindStringSubmatch(text)
	if m == nil {
		return nil, "", nil
	}
	if _, problem := script.ParseAddress(m[1], q.params); problem != nil {
		const shortestAddress = 26 // but for anchors; a shorter word is more likely a label
		if len(m[1]) >= shortestAddress {
			note = problem.Error()
		}
		return nil, note, nil
	}
	name, at, err := q.findAddress(ctx, m[1])
	return &assayv1.SearchResult{Kind: "address", Id: name, Seen: at != 0}, "", err
}

func blockResult(height int64) *assayv1.SearchResult {
	return &assayv1.SearchResult{Kind: "block", Id: strconv.FormatInt(height, 10), Seen: true}
}

func (q *query) addLabelled(ctx context.Context, answer *assayv1.SearchResponse, text string) error {
	set, err := q.labelSet(ctx)
	if err != nil {
		return err
	}
	tags := set.Matching(text, maxMatches)
	seen, err := labels.Seen(ctx, q.View, tags)
	if err != nil {
		return err
	}
	answer.More = len(tags) > maxResults
	room := maxResults
	for _, inGraph := range []bool{true, false} {
		for i, t := range tags {
			if seen[i] == inGraph && room > 0 {
				kind := strings.Replace(t.Subject.Kind(), "txid", "transaction", 1)
				answer.Results = append(answer.Results, &assayv1.SearchResult{Kind: kind, Id: t.Subject.String(), Seen: inGraph, Label: labelMessages([]labels.Label{t.Label})[0]})
				room--
			}
		}
	}
	return nil
}
