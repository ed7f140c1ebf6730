package txfile

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryAmountIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		sat := random.Int64N(maxMoney+1) >> random.IntN(51)
		for _, text := range []string{fmt.Sprintf("%d.%08d", sat/1e8, sat%1e8), strconv.FormatFloat(float64(sat)/1e8, 'g', -1, 64)} {
			if got, ok := scaled([]byte(text), 8, maxMoney); !ok || got != sat {
				t.Fatalf("%s gives %d, not %d", text, got, sat)
			}
		}
	}
}

func FuzzScaled(f *testing.F) {
	for _, text := range []string{"0.29", "1e-08", "21000000.00000001", "-1", "1,5", "0e99", "1e99", "0.000000001", "", "."} {
		f.Add(text)
	}
	number := regexp.MustCompile(`^\d+(\.\d*)?([eE][+-]?0*(\d\d?|1[01]\d|12[0-7]))?$`)
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := scaled([]byte(text), 8, maxMoney)
		if !number.MatchString(text) || len(text) > maxAmount {
			require.Zero(t, got)
			return
		}
		exact, _ := new(big.Rat).SetString(text)
		exact.Mul(exact, big.NewRat(1e8, 1))
		require.Equal(t, exact.IsInt() && exact.Num().Cmp(big.NewInt(maxMoney)) <= 0, ok)
		require.True(t, !ok || exact.Num().Int64() == got)
	})
}
