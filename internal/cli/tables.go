package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/assay-btc/assay/internal/prices"
	"github.com/assay-btc/assay/internal/subjects"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func addPrices(flags *pflag.FlagSet) *string {
	return flags.String("prices", "", "a `file` of dates and prices, which adds the worth at the time")
}

// maxTableBytes bounds a file of prices or of things to screen.
const maxTableBytes = 256 << 20

func readTable(path string) ([]byte, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	data, err := io.ReadAll(io.LimitReader(file, maxTableBytes+1))
	if err == nil && len(data) > maxTableBytes {
		err = fmt.Errorf("%s is over the limit of %d MiB; split it", path, maxTableBytes>>20)
	}
	return data, err
}

// readSubjects warns of the lines that are not, say, "screened".
func (a *app) readSubjects(path, verb string) ([]string, error) {
	data, err := readTable(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	listed, skipped, err := subjects.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(skipped) > 0 {
		fmt.Fprintln(a.stderr, "Warning:", subjects.SkippedNote(path, verb, skipped))
	}
	return listed, nil
}

// maxPrices keeps a request within its limit, with room for hourly prices since 2009.
const maxPrices = 1_000_000

func readPrices(path string) (points []*assayv1.Price, err error) {
	if path == "" {
		return nil, nil
	}
	data, err := readTable(path)
	if err != nil {
		return nil, err
	}
	series, err := prices.Parse(data)
	if err == nil && len(series) > maxPrices {
		err = fmt.Errorf("it has over %s prices; use hourly or daily ones", words.Count(maxPrices))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, p := range series {
		points = append(points, &assayv1.Price{Time: p.Time, Price: p.Price})
	}
	return points, nil
}
