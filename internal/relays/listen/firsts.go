package listen

import (
	"sync"
	"time"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/internal/relays"
)

// remembered bounds memory: it is about two days of mainnet's transactions.
const remembered = 1 << 20

// firsts gathers the first announcement of each transaction.
type firsts struct {
	mu sync.Mutex
	// connected counts by address, since two names may lead to one node.
	connected     map[string]int
	recent, older map[chainhash.Hash]struct{}
	pending       []relays.Record
	dropped       int
}

func (f *firsts) connect(peer string, change int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.connected == nil {
		f.connected = map[string]int{}
	}
	if f.connected[peer] += change; f.connected[peer] == 0 {
		delete(f.connected, peer)
	}
}

func (f *firsts) announced(listener, peer string, items []*wire.InvVect) {
	f.mu.Lock()
	defer f.mu.Unlock()
	now := time.Now().UnixMilli()
	for _, item := range items {
		_, recent := f.recent[item.Hash]
		_, older := f.older[item.Hash]
		if recent || older || item.Type != wire.InvTypeTx && item.Type != wire.InvTypeWitnessTx {
			continue
		}
		if len(f.recent)%remembered == 0 {
			f.older, f.recent = f.recent, map[chainhash.Hash]struct{}{}
		}
		if f.recent[item.Hash] = struct{}{}; len(f.pending) < remembered {
			f.pending = append(f.pending, relays.Record{Tx: item.Hash, Listener: listener, Peer: peer, Seen: now, Peers: max(1, len(f.connected))})
		} else {
			f.dropped++
		}
	}
}

// Flush hands save the records that wait, if any, and keeps them if it fails. It
// counts them, and those for which there was no room. Calls must not overlap.
func (f *firsts) Flush(save func([]relays.Record) error) (saved, dropped int, err error) {
	f.mu.Lock()
	records := f.pending
	dropped, f.dropped = f.dropped, 0
	f.mu.Unlock()
	if len(records) == 0 {
		return 0, dropped, nil
	}
	if err := save(records); err != nil {
		return 0, dropped, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.pending = append([]relays.Record(nil), f.pending[len(records):]...)
	return len(records), dropped, nil
}
