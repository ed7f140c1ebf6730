package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"math/rand/v2"
	"sort"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/zeebo/xxh3"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/relays"
)

const (
	// Format numbers the layout of heads and rows.
	Format = 1

	// A row is the txid, and then in little-endian order: milliseconds into the
	// hour (4 bytes), the Unix time of expiry (4), the peer's index in the head (2)
	// and the number of peers (2). Rows are sorted by txid.
	rowSize = 44
	// These keep both messages of a part within NATS's default of 1 MiB.
	maxRows  = 22_000
	maxPeers = 4000

	hourMs = 3600_000
	// The filter errs for about one txid in 2,000.
	filterBytes, filterHashes = 2, 11
)

var errDamaged = errors.New("the first-relay records are damaged; `assay observe remove --all` erases them")

type row struct {
	relays.Record
	expires int64
}

// head describes a part: some records of one listener in one hour. As stored it
// is a line of JSON and then a Bloom filter of the txids.
type head struct {
	Format   int    `json:"format"`
	Listener string `json:"listener"`
	Hour     int64  `json:"hour"`
	// Peers are the only addresses in the store, and First counts the rows of each.
	Peers []string `json:"peers"`
	First []int64  `json:"first"`
	Rows  int64    `json:"rows"`
	Seen  span     `json:"seen_ms"`
	// Expires is in Unix seconds. A row is gone from that second on.
	Expires span   `json:"expires"`
	Seed    uint64 `json:"seed"`
	RowsSeq uint64 `json:"rows_seq"`
	RowsCRC uint32 `json:"rows_crc"`

	filter []byte
	key    string
	seq    uint64
}

type span struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

func (s span) with(n int64) span {
	if s.To == 0 {
		return span{n, n}
	}
	return span{min(s.From, n), max(s.To, n)}
}

// encode makes a part of as many sorted rows as fit.
func encode(rows []row) (h *head, data []byte, rest []row) {
	h = &head{Format: Format, Listener: rows[0].Listener, Hour: rows[0].Seen / hourMs, Seed: rand.Uint64()} //nolint:gosec // the full txid decides
	h.filter = make([]byte, max(64, filterBytes*min(len(rows), maxRows)))
	data = make([]byte, 0, rowSize*min(len(rows), maxRows))
	for index := map[string]int{}; len(rows) > 0 && h.Rows < maxRows && len(h.Peers) < maxPeers; rows = rows[1:] {
		r := &rows[0]
		peer, known := index[r.Peer]
		if !known {
			peer, index[r.Peer] = len(h.Peers), len(h.Peers)
			h.Peers, h.First = append(h.Peers, r.Peer), append(h.First, 0)
		}
		h.First[peer]++
		h.Rows, h.Seen, h.Expires = h.Rows+1, h.Seen.with(r.Seen), h.Expires.with(r.expires)
		h.probe(&r.Tx, true)
		data = binary.LittleEndian.AppendUint32(append(data, r.Tx[:]...), uint32(r.Seen%hourMs))
		data = binary.LittleEndian.AppendUint32(data, uint32(r.expires))
		data = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(data, uint16(peer)), uint16(r.Peers))
	}
	h.RowsCRC = crc32.ChecksumIEEE(data)
	return h, data, rows
}

// probe reports whether the part may have a txid, or adds it to the filter.
func (h *head) probe(tx *chainhash.Hash, add bool) bool {
	hash, bits := xxh3.HashSeed(tx[:], h.Seed), 8*uint64(len(h.filter))
	for i := range uint32(filterHashes) {
		bit := uint64(uint32(hash)+i*uint32(hash>>32)) * bits >> 32
		if add {
			h.filter[bit/8] |= 1 << (bit % 8)
		} else if h.filter[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

func (h *head) marshal() []byte {
	line, _ := json.Marshal(h) // it has only texts and numbers
	return append(append(line, '\n'), h.filter...)
}

func parseHead(data []byte) (*head, error) {
	line, filter, _ := bytes.Cut(data, []byte{'\n'})
	h := &head{filter: filter}
	err := json.Unmarshal(line, h)
	if h.Format > Format {
		return nil, catalog.Newer("the first-relay records have", h.Format, Format)
	}
	if err != nil || len(filter) == 0 || len(h.First) != len(h.Peers) {
		return nil, errDamaged
	}
	return h, nil
}

func (h *head) tally() relays.Tally {
	t := relays.Tally{Records: h.Rows, First: make(map[string]int64, len(h.Peers))}
	for i, peer := range h.Peers {
		t.First[peer] = h.First[i]
	}
	return t
}

// part is a head with its rows.
type part struct {
	*head
	data []byte
}

func (p part) row(i int) row {
	b := p.data[i*rowSize:][:rowSize]
	return row{relays.Record{
		Tx: chainhash.Hash(b), Listener: p.Listener, Seen: p.Hour*hourMs + int64(binary.LittleEndian.Uint32(b[32:])),
		Peer: p.Peers[binary.LittleEndian.Uint16(b[40:])], Peers: int(binary.LittleEndian.Uint16(b[42:])),
	}, int64(binary.LittleEndian.Uint32(b[36:]))}
}

func (p part) find(tx *chainhash.Hash, now int64) (r row, found bool) {
	if !p.probe(tx, false) {
		return r, false
	}
	i, found := sort.Find(int(p.Rows), func(i int) int { return bytes.Compare(tx[:], p.data[i*rowSize:][:len(tx)]) })
	if found {
		r = p.row(i)
	}
	return r, found && r.expires > now
}

// live gives the rows that have not expired.
func (p part) live(now int64) []row {
	rows := make([]row, 0, p.Rows)
	for i := range int(p.Rows) {
		if r := p.row(i); r.expires > now {
			rows = append(rows, r)
		}
	}
	return rows
}
