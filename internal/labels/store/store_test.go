package store

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/catalog/catalogtest"
	"github.com/assay-btc/assay/internal/labels"
)

// opener opens stores that share one NATS server, as the gateways of a cluster do.
func opener(t *testing.T) func() *Store {
	c := catalogtest.Open(t, t.TempDir())
	return func() *Store {
		s, err := Open(t.Context(), c)
		require.NoError(t, err)
		return s
	}
}

func adding(n int) (labels.Tag, map[string]Edit) {
	tag := labels.Tag{Subject: labels.CoinbaseTag(fmt.Sprint("tag", n)), Label: labels.Label{Label: "A", Source: fmt.Sprint("list", n%15)}}
	return tag, map[string]Edit{tag.Source: func(old []labels.Tag) ([]labels.Tag, error) { return labels.Merge(old, []labels.Tag{tag}), nil }}
}

func TestRacingWritersLoseNothingAndEveryVersionStays(t *testing.T) {
	const writers, each = 3, 8
	open := opener(t)
	var want []labels.Tag
	var group errgroup.Group
	for w := range writers {
		s := open()
		var all []map[string]Edit
		for n := range each {
			tag, edits := adding(w*each + n)
			want, all = append(want, tag), append(all, edits)
		}
		group.Go(func() (err error) {
			for i := 0; i < each && err == nil; i++ {
				_, _, err = s.Change(t.Context(), "import", all[i])
			}
			return err
		})
	}
	require.NoError(t, group.Wait())

	s := open()
	for n := 1; n <= len(want); n++ {
		v, err := s.At(t.Context(), fmt.Sprint(n))
		require.NoError(t, err)
		require.Len(t, slices.Collect(v.Tags.All()), n)
		require.LessOrEqual(t, len(v.Tags.Parts), maxParts)
	}
	_, again := adding(0)
	v, changes, err := s.Change(t.Context(), "import", again)
	require.NoError(t, err)
	require.Empty(t, changes)
	require.Equal(t, len(want), v.Number)
	require.ElementsMatch(t, want, slices.Collect(v.Tags.All()))
}

// stored is an object of format 1, which every later release must open.
const stored = `{"format":1,"number":1,"time":5,"changes":[],"lists":{"s":{"labels":1,"updated":5}}}` + "\n" +
	"\x01\x00\x00\x00\x26\x00\x00\x00" +
	"\x06\x00\x00\x00\x01\x00\x00\x00\x02\x00\x00\x00\x06\x00\x00\x00\x07\x00\x00\x00\x08\x00\x00\x00\x0a\x00\x00\x00" + "Lspooloa\x3c\x01" +
	"\x01\x00\x00\x00\x08\x00\x00\x00" + "ctag\x00\x00\x00\x00"

func TestFormats(t *testing.T) {
	s := opener(t)()
	current := func(name, object string) (*Version, error) {
		_, err := s.objects.PutString(t.Context(), name, object)
		require.NoError(t, err)
		_, err = s.kv.PutString(t.Context(), headKey, name)
		require.NoError(t, err)
		return s.Current(t.Context())
	}
	v, err := current("one", stored)
	require.NoError(t, err)
	want := labels.Label{Label: "L", Source: "s", Category: labels.Pool, Origin: "o", Actor: "a", Confidence: 60, WholeEntity: true}
	require.Equal(t, []labels.Label{want}, v.Tags.About(labels.CoinbaseTag("tag")))

	_, err = current("two", `{"format":2,"lists":[]}`+"\n")
	require.ErrorContains(t, err, "upgrade Assay")
}
