package prices

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSpellingsGiveOneSeries(t *testing.T) {
	want := Series{{1704067200, 42280.5}, {1704153600, 44187}}
	for _, file := range []string{
		"date,price\n2024-01-01,42280.50\n2024-01-02,44187\n",
		"2024-01-02,44187\n2024-01-01,42280.5\n",
		"\ufeffBitcoin in euros\r\n\r\nDatum;Kurs\r\n2024-01-01;42.280,50 €\r\n2024-01-02;44.187\r\n",
		"Date,Open,Close\n\"Jan 1, 2024\",1,\"$42,280.50\"\n\"Jan 2, 2024\",2,\"$44,187.00\"\n",
		"Datum;Kurs\n01.01.2024;42280,5\n02.01.2024;44187\n",
		"timestamp\tprice\n1704067200000\t42280.5\n1704153600\t4.4187E+04\n",
		"snapped_at,price\n2024-01-01 00:00:00 UTC,42280.5\n2024-01-02T01:00:00+01:00,44187\n",
	} {
		got, err := Parse([]byte(file))
		require.NoError(t, err, file)
		require.Equal(t, want, got, file)
	}
}

func TestALeadingZeroGroupsNoThousands(t *testing.T) {
	got, err := Parse([]byte("date;price\n2010-08-01;0,063\n"))
	require.NoError(t, err)
	require.Equal(t, Series{{1280620800, 0.063}}, got)
}

func TestAmbiguityIsNamed(t *testing.T) {
	for file, message := range map[string]string{
		"date,price\n01/02/2024,42280.5\n":                 `line 2: cannot tell which date "01/02/2024"`,
		"date;price\n2024-01-01;42.280\n":                  "line 2: the price 42.280 may have decimals or thousands",
		"date,price\n2024-01-01,1.5\n2024-01-01,2.5\n":     "line 3: an earlier line has another price",
		"date,price\n2024-01-01,1.5\n2024-01-02,-2\n":      `line 3: "-2" is not a price`,
		"date,open,high\n2024-01-01,1.5,2\n2024-01-02,2,3": "which column is the price",
		"date,USD,EUR\n2024-01-01,1.5,1.4\n":               `both "USD" and "EUR" could be the price`,
		"":                                                 "no rows",
	} {
		_, err := Parse([]byte(file))
		require.ErrorContains(t, err, message)
	}
}

func TestAPriceCountsForAWeek(t *testing.T) {
	s := Series{{1000, 1}, {2000, 2}}
	for at, want := range map[int64]float64{999: 0, 1000: 1, 1999: 1, 2000 + lifetime: 2, 2001 + lifetime: 0} {
		got, ok := s.At(at)
		require.Equal(t, want, got)
		require.Equal(t, want != 0, ok)
	}
}
