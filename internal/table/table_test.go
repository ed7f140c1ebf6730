package table

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"
)

type row struct{ A, B, C uint64 }

func byKey(a, b row) int { return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B)) }

func randomRows(rng *rand.Rand) []row {
	rows := make([]row, rng.IntN(1<<rng.IntN(16)))
	shifts := [3]int{rng.IntN(65), rng.IntN(65), rng.IntN(65)}
	for i := range rows {
		rows[i] = row{rng.Uint64() >> shifts[0], rng.Uint64() >> shifts[1], 7*uint64(i) + rng.Uint64()>>shifts[2]}
	}
	return rows
}

func randomTable(rng *rand.Rand) *Table[row] {
	rows := randomRows(rng)
	slices.SortStableFunc(rows, byKey)
	if rng.IntN(2) == 0 {
		return &Table[row]{Rows: rows}
	}
	t := new(Table[row])
	for _, r := range rows {
		t.Add(r, Bytes([]row{r, r, r})[:rng.IntN(72)])
	}
	return t
}

func requireRows(t *testing.T, want *Table[row], from, to int, got Table[row], at int) {
	t.Helper()
	require.True(t, slices.Equal(want.Rows[from:to], got.Rows[at:at+to-from]))
	for i := from; i < to && len(want.Ends) > 0; i++ {
		if string(want.Blob(i)) != string(got.Blob(at+i-from)) {
			t.Fatalf("blob %d differs", i)
		}
	}
}

func decode(name string, parts [][]byte) (Table[row], error) {
	d := Decoder{Name: name, Into: Raw{Width: 3}}
	for _, part := range parts {
		if err := d.Add(part); err != nil {
			return Table[row]{}, err
		}
	}
	return Typed[row](d.Into), d.Finish()
}

func TestRoundTrip(t *testing.T) {
	for seed := range uint64(150) {
		want := randomTable(rand.New(rand.NewPCG(seed, 1)))
		var packed Table[row]
		require.NoError(t, packed.Unpack(Pack(nil, want.Raw())))
		stored, err := decode("t", new(Encoder).Encode("t", want.Raw()))
		require.NoError(t, err)
		for _, got := range []Table[row]{packed, stored} {
			require.Len(t, got.Rows, len(want.Rows))
			requireRows(t, want, 0, len(want.Rows), got, 0)
		}
	}
}

func TestSeekEqualsFilter(t *testing.T) {
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 2))
		want := randomTable(rng)
		raw := want.Raw()
		parts := new(Encoder).Encode("t", raw)
		dir, err := ParseDirectory("t", parts[0])
		require.NoError(t, err)
		key := func() Key {
			if raw.Len() == 0 || rng.IntN(4) == 0 {
				return Key{rng.Uint64() >> rng.IntN(65), rng.Uint64()}
			}
			return raw.key(rng.IntN(raw.Len()))
		}
		q := Query{Limit: rng.IntN(3) * 150, Last: rng.IntN(2) == 0}
		for range 10 {
			k := key()
			q.Spans = append(q.Spans, Span{k, key()}, Span{k, k})
		}
		a, err := dir.Seek(q, func(part int, use func([]byte) error) error { return use(parts[part]) })
		require.NoError(t, err)
		at := 0
		for i, span := range q.Spans {
			var hits []int
			for r := range raw.Len() {
				if k := raw.key(r); !k.Less(span.From) && !span.To.Less(k) {
					hits = append(hits, r)
				}
			}
			if q.Limit > 0 && len(hits) > q.Limit {
				if q.Last {
					hits = hits[len(hits)-q.Limit:]
				}
				hits = hits[:q.Limit]
			}
			require.Equal(t, len(hits), a.Ends[i]-at)
			if len(hits) > 0 {
				requireRows(t, want, hits[0], hits[0]+len(hits), Typed[row](a.Rows), at)
			}
			at = a.Ends[i]
		}
	}
}

func TestDamageIsNoticed(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	var big Table[row]
	for i := range uint64(60_000) {
		big.Rows = append(big.Rows, row{i, rng.Uint64(), rng.Uint64()})
	}
	parts := new(Encoder).Encode("t", big.Raw())
	for range 200 {
		part := parts[rng.IntN(len(parts))]
		at, bit := rng.IntN(len(part)), byte(1)<<rng.IntN(8)
		part[at] ^= bit
		_, err := decode("t", parts)
		require.ErrorIs(t, err, ErrDamaged)
		part[at] ^= bit
	}
	for name, broken := range map[string][][]byte{
		"missing": parts[:len(parts)-1],
		"swapped": append([][]byte{parts[0], parts[2], parts[1]}, parts[3:]...),
		"stale":   append([][]byte{parts[0]}, new(Encoder).Encode("older", big.Raw())[1:]...),
		"empty":   {nil},
	} {
		_, err := decode("t", broken)
		require.ErrorIs(t, err, ErrDamaged, name)
	}
}

func TestSortEqualsStableSort(t *testing.T) {
	var s Sorter
	for seed := range uint64(150) {
		got := randomRows(rand.New(rand.NewPCG(seed, 4)))
		want := slices.Clone(got)
		slices.SortStableFunc(want, byKey)
		Sort(&s, got)
		require.True(t, slices.Equal(want, got), "seed %d", seed)
	}
}

// FuzzUnpack gives each input a good checksum, so that it reaches the columns.
func FuzzUnpack(f *testing.F) {
	var seed Table[row]
	for i := range uint64(5) {
		seed.Add(row{i, i * i, i << 60}, []byte("abcdef")[i:])
	}
	packed := Pack(nil, seed.Raw())
	f.Add(packed[4 : len(packed)-pageTrailer])
	f.Fuzz(func(t *testing.T, body []byte) {
		src := append(binary.LittleEndian.AppendUint32(nil, uint32(4+len(body)+pageTrailer)), body...)
		var got Table[row]
		if err := got.Unpack(binary.LittleEndian.AppendUint64(src, xxh3.Hash(src))); err != nil {
			require.ErrorIs(t, err, ErrDamaged)
			return
		}
		for i := range got.Ends {
			require.LessOrEqual(t, len(got.Blob(i)), len(body))
		}
	})
}
