package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/assay-btc/assay/internal/prices"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/taint"
)

// moment is a flag for one end of a period. A bare date covers its whole day.
type moment struct {
	unix *int64
	end  bool
}

func (m moment) String() string { return "" }
func (m moment) Type() string   { return "time" }

func (m moment) Set(text string) error {
	unix, wholeDay, err := prices.ParseTime(strings.TrimSpace(text))
	if *m.unix = unix; wholeDay && m.end {
		*m.unix += 24*3600 - 1
	}
	return err
}

func addPeriod(flags *pflag.FlagSet, since, until *int64) {
	flags.Var(moment{since, false}, "since", "only transactions from this date or time on, in UTC")
	flags.Var(moment{until, true}, "until", "only transactions up to this date or time, in UTC")
}

func addLimits(flags *pflag.FlagSet) *assayv1.TraceLimits {
	l := new(assayv1.TraceLimits)
	flags.StringVar(&l.Policy, "policy", "haircut", strings.Join(taint.Policies, ", "))
	flags.Int32Var(&l.Hops, "hops", 0, "the most transactions from the start (default: any number)")
	addPeriod(flags, &l.Since, &l.Until)
	flags.Int64Var(&l.MinSat, "min-sat", 0, "do not follow taint below this many satoshis")
	flags.Int64Var(&l.MaxOutputs, "max-outputs", 1_000_000, "stop after following this many outputs")
	flags.StringSliceVar(&l.Through, "through", nil, "`stops` to pass: service, unnamed-service, coinjoin, mixer")
	flags.StringToStringVar(&l.Settings, "set", nil, "change a `setting=value`, such as service_size=500")
	return l
}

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
		err = fmt.Errorf("it has over %s prices; use hourly or daily ones", count(maxPrices))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, p := range series {
		points = append(points, &assayv1.Price{Time: p.Time, Price: p.Price})
	}
	return points, nil
}

func worth(fiat *float64) string {
	if fiat == nil {
		return ""
	}
	return " (worth " + humanize.FormatFloat("#,###.##", *fiat) + ")"
}
