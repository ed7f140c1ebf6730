package table

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPageEndsWithALongRunAndEveryRowIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for _, shortest := range []int{1, 300} {
		r := Raw{Width: 1}
		for run := range uint64(40) {
			for i := range uint64(shortest + random.IntN(600)) {
				r.Words = append(r.Words, run<<18+i)
			}
		}
		parts := new(Encoder).Encode("runs", r)
		require.NoError(t, Check("runs", parts))
		dir, err := ParseDirectory("runs", parts[0])
		require.NoError(t, err)
		var q Query
		for _, word := range r.Words {
			q.Spans = append(q.Spans, Span{Key{word}, Key{word}})
		}
		found, err := dir.Seek(q, func(part int, use func([]byte) error) error { return use(parts[part]) })
		require.NoError(t, err)
		require.Equal(t, r.Words, found.Rows.Words)
		if shortest > pageRows { // nearly every page is a progression, of about 20 bytes
			require.Less(t, len(parts[1]), 40*dir.pages())
		}
	}
}
