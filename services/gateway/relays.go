package gateway

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/relays"
	"github.com/assay-btc/assay/internal/relays/store"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (s *Server) relays() store.Store {
	return store.Store{Catalog: s.Catalog, Index: &s.relayIndex, Now: time.Now()}
}

// RelayMessage is a record as the API has it.
func RelayMessage(r *relays.Record) *assayv1.Relay {
	m := &assayv1.Relay{Txid: r.Tx.String(), Peer: r.Peer, SeenMs: r.Seen, Listener: r.Listener}
	if r.Peers > 0 {
		m.Peers = new(int32(r.Peers))
	}
	return m
}

// ImportRelays implements the RPC.
func (s *Server) ImportRelays(ctx context.Context, req *assayv1.ImportRelaysRequest) (_ *assayv1.ImportRelaysResponse, err error) {
	var parser relays.Parser
	kept, records := s.relays(), make([]relays.Record, len(req.GetRecords()))
	for i, r := range req.GetRecords() {
		if records[i], err = parser.Parse(r.GetTxid(), r.GetListener(), r.GetPeer(), r.GetSeenMs(), r.Peers, kept.Now); err != nil {
			return nil, invalid(fmt.Errorf("record %d: %w", i+1, err))
		}
	}
	added, expired, err := kept.Add(ctx, records, cmp.Or(time.Duration(req.GetKeepSeconds())*time.Second, relays.DefaultKeep))
	return &assayv1.ImportRelaysResponse{Imported: added, Known: int64(len(records)) - added - expired, Expired: expired}, err
}

// ListRelays implements the RPC.
func (s *Server) ListRelays(ctx context.Context, req *assayv1.ListRelaysRequest) (*assayv1.ListRelaysResponse, error) {
	if len(req.GetTxids()) > 0 {
		return s.relaysOf(ctx, req.GetTxids())
	}
	answer := new(assayv1.ListRelaysResponse)
	listeners, err := s.relays().Listeners(ctx)
	for _, l := range listeners {
		m := &assayv1.RelayListener{Listener: l.Name, Records: l.Records, FirstSeen: l.FirstSeen, LastSeen: l.LastSeen, Expires: l.Expires}
		for peer, n := range l.First {
			m.Peers = append(m.Peers, &assayv1.RelayPeer{Peer: peer, Records: n})
		}
		slices.SortFunc(m.Peers, func(a, b *assayv1.RelayPeer) int {
			return cmp.Or(cmp.Compare(b.GetRecords(), a.GetRecords()), cmp.Compare(a.GetPeer(), b.GetPeer()))
		})
		answer.Listeners = append(answer.Listeners, m)
	}
	return answer, err
}

func (s *Server) relaysOf(ctx context.Context, txids []string) (_ *assayv1.ListRelaysResponse, err error) {
	txs := make([]chainhash.Hash, len(txids))
	for i, text := range txids {
		if txs[i], err = relays.ParseTxID(strings.TrimSpace(text)); err != nil {
			return nil, invalid(fmt.Errorf("txid %d: %w", i+1, err))
		}
	}
	answer := new(assayv1.ListRelaysResponse)
	found, err := s.relays().Find(ctx, txs)
	for _, sighting := range slices.Concat(found...) {
		answer.Records = append(answer.Records, RelayMessage(&sighting.Record))
	}
	return answer, err
}

// RemoveRelays implements the RPC.
func (s *Server) RemoveRelays(ctx context.Context, req *assayv1.RemoveRelaysRequest) (_ *assayv1.RemoveRelaysResponse, err error) {
	listener, peer := req.GetListener(), req.GetPeer()
	if listener != "" {
		listener, err = relays.ParseListener(listener)
	}
	if peer != "" && err == nil {
		peer, err = relays.ParsePeer(peer)
	}
	if err != nil {
		return nil, invalid(err)
	}
	removed, err := s.relays().Remove(ctx, listener, peer)
	return &assayv1.RemoveRelaysResponse{Removed: removed}, err
}
