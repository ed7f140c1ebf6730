package store

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/catalog/catalogtest"
	"github.com/assay-btc/assay/internal/relays"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func open(t *testing.T) (s Store, onDisk func(string) bool) {
	dir := t.TempDir()
	c := catalogtest.Open(t, dir)
	return Store{c, new(Index), noon}, func(text string) (found bool) {
		_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, _ error) error {
			data, _ := fs.ReadFile(os.DirFS(dir), path)
			found = found || bytes.Contains(data, []byte(text))
			return nil
		})
		return found
	}
}

func record(n int, peer string, ago time.Duration) relays.Record {
	return relays.Record{Tx: chainhash.HashH(binary.AppendVarint(nil, int64(n))), Listener: "a", Peer: peer, Seen: noon.Add(-ago).UnixMilli(), Peers: 8}
}

func add(t *testing.T, s Store, keep time.Duration, records ...relays.Record) int64 {
	added, _, err := s.Add(t.Context(), records, keep)
	require.NoError(t, err)
	return added
}

func firsts(t *testing.T, s Store) map[string]int64 {
	listeners, err := s.Listeners(t.Context())
	require.NoError(t, err)
	var all relays.Tally
	for _, l := range listeners {
		all.Add(l.Tally)
	}
	return all.First
}

func find(t *testing.T, s Store, r relays.Record) (records []relays.Record) {
	found, err := s.Find(t.Context(), []chainhash.Hash{r.Tx})
	require.NoError(t, err)
	for _, sighting := range found[0] {
		records = append(records, sighting.Record)
	}
	return records
}

func TestWritersAtOnceKeepEachRecordOnceAndTheEarliest(t *testing.T) {
	t.Parallel()
	s, _ := open(t)
	var records []relays.Record
	for n := range 50_000 { // over two parts of one hour
		records = append(records, record(n, fmt.Sprint("p", n%2), time.Duration(n+1)*time.Millisecond))
	}
	var group errgroup.Group
	for some := range slices.Chunk(records, 9000) {
		group.Go(func() error {
			_, _, err := Store{s.Catalog, new(Index), noon}.Add(t.Context(), some, time.Hour)
			return err
		})
	}
	require.NoError(t, group.Wait())
	require.Zero(t, add(t, s, 2*time.Hour, records...))
	earlier := record(7, "p2", 10*time.Minute)
	require.Zero(t, add(t, s, time.Hour, earlier, record(40_000, "p3", time.Millisecond)))
	require.Equal(t, map[string]int64{"p0": 25_000, "p1": 24_999, "p2": 1}, firsts(t, s))
	require.Equal(t, []relays.Record{earlier}, find(t, s, earlier))
	require.Equal(t, records[40_000:40_001], find(t, s, records[40_000]))
}

func TestRecordsLeaveAnswersAtOnceAndTheDiskWithinAnHour(t *testing.T) {
	t.Parallel()
	s, onDisk := open(t)
	short, long, ahead := record(1, "192.0.2.1:1", time.Minute), record(2, "192.0.2.2:1", time.Minute), record(3, "192.0.2.3:1", -5*time.Hour)
	require.EqualValues(t, 2, add(t, s, time.Hour, short, ahead, record(4, "192.0.2.4:1", time.Hour)))
	add(t, s, 48*time.Hour, long, short) // which does not lengthen its life
	s.Now = noon.Add(59*time.Minute - time.Second)
	require.Len(t, find(t, s, short), 1)
	s.Now = noon.Add(59 * time.Minute)
	require.Empty(t, find(t, s, short))
	require.Equal(t, map[string]int64{long.Peer: 1, ahead.Peer: 1}, firsts(t, s))
	require.True(t, onDisk(short.Peer))

	s.Now = s.Now.Add(time.Hour)
	_, err := s.Catalog.PutBulk(t.Context(), rowStream, "left-by-a-kill", []byte("x"))
	require.NoError(t, err)
	require.NoError(t, s.Sweep(t.Context()))
	require.Equal(t, []bool{false, false, true}, []bool{onDisk(short.Peer), onDisk(ahead.Peer), onDisk(long.Peer)})
	require.Equal(t, []relays.Record{long}, find(t, s, long))
	rows, err := s.keys(t.Context(), rowStream)
	require.NoError(t, err)
	require.Len(t, rows, 1)
}

func TestFormatOneStaysReadable(t *testing.T) {
	t.Parallel()
	line := `{"format":1,"listener":"a","hour":492324,"peers":["p0","p1"],"first":[0,1],"rows":1,"seed":7}` + "\n"
	h, err := parseHead(append([]byte(line), make([]byte, 8)...))
	require.NoError(t, err)
	want := relays.Record{Tx: chainhash.Hash{0: 0xab}, Listener: "a", Peer: "p1", Seen: 492324*hourMs + 258, Peers: 8}
	h.probe(&want.Tx, true)
	require.Equal(t, "1e00800700e00000", hex.EncodeToString(h.filter))
	data, err := hex.DecodeString(fmt.Sprintf("ab%062d", 0) + "02010000" + "00000070" + "0100" + "0800")
	require.NoError(t, err)
	got, _ := part{h, data}.find(&want.Tx, 0)
	require.Equal(t, row{want, 0x70000000}, got)

	_, err = parseHead([]byte(`{"format":2}`))
	require.ErrorContains(t, err, "upgrade Assay")
}
