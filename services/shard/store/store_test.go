package store_test

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
	"github.com/assay-btc/assay/services/shard/store"
)

type row struct{ Key, Value uint64 }

// shard is a store with one table, of about 800 kB, for each attempt.
type shard struct {
	*store.Store
	t   *testing.T
	dir string
}

var rows = func() (t table.Table[row]) {
	random := rand.New(rand.NewPCG(1, 1))
	for key := range uint64(100_000) {
		t.Rows = append(t.Rows, row{key, random.Uint64()})
	}
	return t
}()

func open(t *testing.T, dir string, readOnly bool) shard {
	s := store.New(dir, store.Options{ReadOnly: readOnly, Cache: store.NewCache(1 << 20)})
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return shard{s, t, dir}
}

func (s shard) reopen(readOnly bool) shard {
	require.NoError(s.t, s.Close())
	return open(s.t, s.dir, readOnly)
}

func (s shard) begin(build string, epoch int64) shards.Info {
	info, err := s.Begin(s.t.Context(), build, epoch)
	require.NoError(s.t, err)
	return info
}

func (s shard) put(attempt string) error {
	return s.Put(s.t.Context(), strings.Split(attempt, "/")[1], attempt+"/0/t", new(table.Encoder).Encode(attempt+"/0/t", rows.Raw()))
}

// read fails the test if it gets other rows than were put.
func (s shard) read(attempt string) error {
	d := table.Decoder{Name: attempt + "/0/t", Into: new(table.Table[row]).Raw()}
	err := s.Read(s.t.Context(), d.Name, d.Add)
	if err == nil {
		if err = d.Finish(); err == nil {
			require.Equal(s.t, table.Bytes(rows.Rows), table.Bytes(d.Into.Words))
		}
	}
	return err
}

func (s shard) retain(epoch int64, attempts ...string) {
	require.NoError(s.t, s.Retain(s.t.Context(), attempts, epoch))
}

// bytes is the size of the folder, once closed.
func (s shard) bytes() (sum int64) {
	require.NoError(s.t, s.Close())
	require.NoError(s.t, filepath.Walk(s.dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			sum += info.Size()
		}
		return err
	}))
	return sum
}

func TestTablesOutliveTheProcess(t *testing.T) {
	s := open(t, t.TempDir(), false)
	s.begin("b", 1)
	require.NoError(t, s.put("g/b/a"))
	require.NoError(t, s.Sync(t.Context(), "g"))
	s = s.reopen(true)
	require.NoError(t, s.read("g/b/a"))
	answers, err := s.Seek(t.Context(), []shards.Seek{{Table: "g/b/a/0/t", Query: table.Query{Spans: []table.Span{{From: table.Key{70_000}, To: table.Key{70_002}}}}}})
	require.NoError(t, err)
	require.Equal(t, rows.Rows[70_000:70_002], table.Typed[row](answers[0].Rows).Rows)
	require.ErrorIs(t, s.put("g/b/other"), shards.ErrSealed)
}

func TestOnlyAnOpenBuildWrites(t *testing.T) {
	s := open(t, t.TempDir(), false)
	sealed := func() {
		require.ErrorIs(t, s.put("g/b/late"), shards.ErrSealed)
		require.ErrorIs(t, s.Spill(t.Context(), shards.File{Build: "b", Channel: "c", Name: "late"}, nil), shards.ErrSealed)
	}
	sealed()
	first := s.begin("b", 1).Incarnation
	require.Equal(t, first, s.begin("b", 2).Incarnation)
	require.NoError(t, s.put("g/b/a"))
	s.retain(3, "g/b/a")
	sealed()
	require.NotEqual(t, first, s.begin("b", 4).Incarnation, "its shuffle files are gone")
}

func TestALateRetainFreesNothing(t *testing.T) {
	s := open(t, t.TempDir(), false)
	s.begin("b", 5)
	require.NoError(t, s.put("g/b/a"))
	s = s.reopen(false)
	s.retain(4)
	require.NoError(t, s.read("g/b/a"))
	require.NoError(t, s.put("g/b/next"))
	s.retain(5)
	require.ErrorIs(t, s.read("g/b/a"), table.ErrDamaged)
	require.Less(t, s.bytes(), int64(100))
}

// Each scan is a process of its own, and most of what it writes is compacted away later.
func TestRetainFreesTheDiskWithinAGeneration(t *testing.T) {
	s := open(t, t.TempDir(), false)
	s.begin("base", 1)
	require.NoError(t, s.put("g/base/a"))
	one := s.bytes()
	for epoch, build := range []string{"b", "c", "d", "e", "f", "g", "h", "i"} {
		s = s.reopen(false)
		s.begin(build, int64(epoch))
		require.NoError(t, s.put("g/"+build+"/a"))
		require.NoError(t, s.put("g/"+build+"/ab"))
		s.retain(int64(epoch)+1, "g/base/a", "g/"+build+"/a")
		require.ErrorIs(t, s.read("g/"+build+"/ab"), table.ErrDamaged)
		require.NoError(t, s.read("g/"+build+"/a"))
		require.NoError(t, s.read("g/base/a"))
	}
	require.Less(t, s.bytes(), 6*one, "17 tables were written, and 2 are live")
}

func TestDamageIsAnErrorNeverOtherRows(t *testing.T) {
	for name, damage := range map[string]func(path string, data []byte) error{
		"a flipped bit": func(path string, data []byte) error { data[len(data)/2] ^= 1; return os.WriteFile(path, data, 0o600) },
		"a cut file":    func(path string, data []byte) error { return os.Truncate(path, int64(len(data)/2)) },
		"a lost file":   func(path string, _ []byte) error { return os.Remove(path) },
		"a lost folder": func(path string, _ []byte) error { return os.RemoveAll(filepath.Dir(path)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, t.TempDir(), false)
			s.begin("b", 1)
			require.NoError(t, s.put("g/b/a"))
			s = s.reopen(true)
			path := filepath.Join(s.dir, "graphs", "g", "000001.vlog")
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			require.NoError(t, damage(path, data))
			require.ErrorIs(t, s.read("g/b/a"), table.ErrDamaged)
			_, err = s.Seek(t.Context(), []shards.Seek{{Table: "g/b/a/0/t", Query: table.Query{Spans: []table.Span{{To: table.Key{1 << 40}}}}}})
			require.ErrorIs(t, err, table.ErrDamaged)
		})
	}
}

func TestNamesCannotLeaveTheFolder(t *testing.T) {
	s := open(t, t.TempDir(), false)
	s.begin("b", 1)
	for _, name := range []string{"", "..", "../x", "/x", `a\b`} {
		_, err := s.Begin(t.Context(), name, 1)
		require.ErrorContains(t, err, "not a name")
		require.ErrorContains(t, s.Drop(t.Context(), "b", name), "not a name")
		require.ErrorContains(t, s.Spill(t.Context(), shards.File{Build: "b", Channel: "c", Name: name}, nil), "not a name")
	}
	require.ErrorContains(t, s.put("../b/a"), "not a name")
}
