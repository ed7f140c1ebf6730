package verdicts

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/catalog/catalogtest"
	"github.com/assay-btc/assay/internal/labels"
)

func txidOf(n int) string { return fmt.Sprintf("%064x", n) }

// stores share one NATS server, as the processes of a cluster do.
func stores(t *testing.T) (a, b *Store) {
	c := catalogtest.Open(t, t.TempDir())
	a, err := OpenStore(t.Context(), c)
	require.NoError(t, err)
	b, err = OpenStore(t.Context(), c)
	require.NoError(t, err)
	return a, b
}

func TestAReaderKeepsUpWithAWriter(t *testing.T) {
	t.Parallel()
	writer, reader := stores(t)
	random, want := rand.New(rand.NewPCG(1, 1)), map[string]*Verdict{}
	for i := range 60 {
		v := &Verdict{Kind: "sweep", ID: txidOf(random.IntN(8)), State: []string{Open, Confirmed, Dismissed}[random.IntN(3)], Time: int64(i)}
		require.NoError(t, writer.Put(t.Context(), v))
		if want[v.ID] = v; random.IntN(4) == 0 {
			require.NoError(t, reader.Refresh(t.Context()))
			require.Len(t, reader.All(), len(want))
			for id, v := range want {
				require.Equal(t, v, reader.Of("sweep", id))
			}
		}
	}
}

func TestFormatOneOpensAndALaterOneIsRefused(t *testing.T) {
	t.Parallel()
	s, _ := stores(t)
	id := txidOf(7)
	stored := `{"format":1,"kind":"score","id":"` + id + `","state":"confirmed","conduct":"illicit","by":"analyst","time":1700000000,` +
		`"note":"a\nb","rule":"gbt","confidence":93,"height":831328,"txids":["` + id + `"]}`
	_, err := s.kv.PutString(t.Context(), "score."+id, stored)
	require.NoError(t, err)
	require.NoError(t, s.Refresh(t.Context()))
	require.Equal(t, &Verdict{1, "score", id, Confirmed, Illicit, "analyst", 1700000000, "a\nb", "gbt", 93, 831328, []string{id}}, s.Of("score", id))

	_, err = s.kv.PutString(t.Context(), "score."+id, strings.Replace(stored, `"format":1`, `"format":2`, 1))
	require.NoError(t, err)
	for range 2 {
		require.ErrorContains(t, s.Refresh(t.Context()), "upgrade Assay")
	}
}

func verdict(kind, state string, txs ...int) *Verdict {
	v := &Verdict{Kind: kind, State: state, Conduct: DefaultConduct(kind, state)}
	for _, tx := range txs {
		v.Txids = append(v.Txids, txidOf(tx))
	}
	return v
}

func categories(tags []labels.Tag) map[string]labels.Category {
	all := map[string]labels.Category{}
	for _, t := range tags {
		all[strings.TrimLeft(t.Subject.String(), "0")] = t.Category
	}
	return all
}

func TestOnlyAScoreSpeaksOfCrimeByItself(t *testing.T) {
	all := []*Verdict{verdict("score", Confirmed, 1), verdict("score", Dismissed, 2), verdict("score", Open, 3)}
	for _, kind := range []string{"mixer", "coinjoin", "mixer-service", "peel-chain", "sweep", "batch-payout", "market-trade", "outlier"} {
		all = append(all, verdict(kind, Confirmed, 4), verdict(kind, Dismissed, 5))
	}
	stated := verdict("peel-chain", Confirmed, 6, 7)
	stated.Conduct = Illicit
	require.Equal(t, map[string]labels.Category{"1": labels.TrainingIllicit, "2": labels.TrainingLicit, "6": labels.TrainingIllicit, "7": labels.TrainingIllicit},
		categories(IllicitLabels(append(all, stated))))
}

func TestAChainsVerdictOutranksItsServicesInAnyOrder(t *testing.T) {
	all := []*Verdict{
		verdict("mixer-service", Confirmed, 1, 2, 3, 4), verdict("mixer", Dismissed, 2, 3), verdict("mixer", Confirmed, 3), verdict("mixer", Open, 4, 5),
		verdict("coinjoin", Confirmed, 6), verdict("coinjoin", Dismissed, 7), verdict("peel-chain", Dismissed, 1), verdict("score", Confirmed, 8),
	}
	tags := MixingLabels(all)
	require.Equal(t, map[string]labels.Category{"1": labels.Mixer, "2": "", "3": labels.Mixer, "4": labels.Mixer, "6": labels.CoinJoin, "7": ""}, categories(tags))
	slices.Reverse(all)
	require.Equal(t, Version(tags), Version(MixingLabels(all)))
	require.NotEqual(t, Version(tags), Version(MixingLabels(all[:5])))
}
