package cases

import (
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/catalog/catalogtest"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func open(t *testing.T) *Store {
	c := catalogtest.Open(t, t.TempDir())
	s, err := Open(t.Context(), c)
	require.NoError(t, err)
	return s
}

func create(t *testing.T, s *Store) *assayv1.Case {
	c, err := s.Save(t.Context(), &assayv1.Case{Title: "A", SavedBy: "first", Drawing: &assayv1.Drawing{TipHash: "tip"}})
	require.NoError(t, err)
	return c
}

func TestRacingSavesLoseNothing(t *testing.T) {
	t.Parallel()
	s, ctx := open(t), t.Context()
	id := create(t, s).Id
	var group errgroup.Group
	for writer := range 8 {
		group.Go(func() error {
			for {
				c, err := s.Get(ctx, id)
				if err == nil {
					_, err = s.Save(ctx, &assayv1.Case{Id: id, Version: c.Version, Notes: c.Notes + fmt.Sprint(writer), SavedBy: "later"})
				}
				if status.Code(err) != codes.Aborted {
					return err
				}
			}
		})
	}
	require.NoError(t, group.Wait())
	c, err := s.Get(ctx, id)
	require.NoError(t, err)
	require.ElementsMatch(t, strings.Split("01234567", ""), strings.Split(c.Notes, ""))
	require.Equal(t, []any{int64(9), "first", "later", "tip"}, []any{c.Version, c.CreatedBy, c.SavedBy, c.Drawing.TipHash})
}

func TestARefusedSaveChangesNothing(t *testing.T) {
	t.Parallel()
	s, ctx := open(t), t.Context()
	c, huge := create(t, s), new(assayv1.Drawing)
	for range 80_000 {
		huge.Cautions = append(huge.Cautions, rand.Text())
	}
	_, err := s.Save(ctx, &assayv1.Case{Id: c.Id, Version: c.Version, Drawing: huge})
	require.Equal(t, codes.OutOfRange, status.Code(err))
	removed, err := s.Remove(ctx, c.Id)
	require.NoError(t, err)
	require.True(t, proto.Equal(c, removed))
	for _, id := range []string{c.Id, "case-*", "a b", ">"} {
		_, err = s.Save(ctx, &assayv1.Case{Id: id, Version: c.Version})
		require.ErrorIs(t, err, errNoCase, id)
		_, err = s.Remove(ctx, id)
		require.ErrorIs(t, err, errNoCase, id)
	}
}

func TestPagesListEachCaseOnce(t *testing.T) {
	t.Parallel()
	s := open(t)
	var want, got []string
	for range 7 {
		want = append(want, create(t, s).Id)
	}
	for from := ""; from != "" || got == nil; {
		page, next, err := s.List(t.Context(), from, 3)
		require.NoError(t, err)
		require.NotEmpty(t, page)
		for _, c := range page {
			got = append(got, c.Id)
		}
		from = next
	}
	slices.Sort(want)
	slices.Reverse(want)
	require.Equal(t, want, got)
}

// The files are a simulated theft's case, as format 1 stored it and as the API gave it. They must never be made anew.
func TestFormat1OpensWholeAndALaterOneIsRefused(t *testing.T) {
	value, err := os.ReadFile("testdata/format1.bin")
	require.NoError(t, err)
	text, err := os.ReadFile("testdata/format1.json")
	require.NoError(t, err)
	want := new(assayv1.Case)
	require.NoError(t, protojson.Unmarshal(text, want))
	got, err := decode(value, true)
	require.NoError(t, err)
	require.True(t, proto.Equal(want, got))

	later, err := proto.Marshal(&assayv1.StoredCase{Format: Format + 1})
	require.NoError(t, err)
	_, err = decode(later, true)
	require.ErrorContains(t, err, "upgrade Assay")
}
