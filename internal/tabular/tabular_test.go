package tabular

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"
)

type record struct {
	N      int64    `parquet:"n"`
	Maybe  *int64   `parquet:"maybe"`
	Share  *float64 `parquet:"share"`
	Flag   bool     `parquet:"flag"`
	Word   *string  `parquet:"word"`
	Shared *string  `parquet:"shared"`
	Text   *string  `parquet:"text"`
}

func orZero[T any](p *T) (v T, known bool) {
	if p != nil {
		v = *p
	}
	return v, p != nil
}

func tableOf(rows []record) *Table {
	text := func(p *string) string { s, _ := orZero(p); return s }
	shared := map[string][]byte{}
	for _, r := range rows {
		shared[text(r.Shared)] = []byte(text(r.Shared))
	}
	return &Table{"records", len(rows), []Column{
		Int("n", func(i int) int64 { return rows[i].N }),
		MaybeInt("maybe", func(i int) (int64, bool) { return orZero(rows[i].Maybe) }),
		Float("share", func(i int) (float64, bool) { return orZero(rows[i].Share) }),
		Bool("flag", func(i int) bool { return rows[i].Flag }),
		Word("word", func(i int) []byte { return []byte(text(rows[i].Word)) }),
		SharedWord("shared", func(i int) []byte { return shared[text(rows[i].Shared)] }),
		Text("text", func(i int) string { return text(rows[i].Text) }),
	}}
}

func TestParquetReadsBack(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 7, 129, pageRows, 2*pageRows + 3} {
		for _, knownShare := range []float64{0, 0.5, 1} {
			rows := make([]record, n)
			for i := range rows {
				rows[i] = record{N: int64(random.Uint64()) >> (i % 64), Flag: random.IntN(2) == 0}
				if r := &rows[i]; random.Float64() < knownShare {
					r.Maybe, r.Share, r.Text = new(random.Int64N(3)), new(random.Float64()), new(fmt.Sprint("=é", i))
					r.Word, r.Shared = new(fmt.Sprint(i)), new(fmt.Sprint(random.IntN(1+i/2)))
				}
			}
			file, err := tableOf(rows).AppendParquet([]byte("before"))
			require.NoError(t, err)
			file = file[len("before"):]
			got, err := parquet.Read[record](bytes.NewReader(file), int64(len(file)))
			require.NoError(t, err)
			require.Equal(t, rows, got)
		}
	}
}

func TestCSVKeepsTextAsTextAndNullsEmpty(t *testing.T) {
	t.Parallel()
	table := tableOf([]record{{N: -1}, {Maybe: new(int64(0)), Share: new(0.25), Flag: true, Word: new("a"), Shared: new("b"), Text: new("=1+\"1\",\n;2")}})
	rows, err := csv.NewReader(bytes.NewReader(table.AppendCSV(table.AppendHeader(nil)))).ReadAll()
	require.NoError(t, err)
	require.Equal(t, [][]string{
		{"n", "maybe", "share", "flag", "word", "shared", "text"}, {"-1", "", "", "false", "", "", ""}, {"0", "0", "0.25", "true", "a", "b", "'=1+\"1\",\n;2"},
	}, rows)
}
