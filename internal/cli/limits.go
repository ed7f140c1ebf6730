package cli

import (
	"strings"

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

func (m moment) Set(text string) (err error) {
	*m.unix, err = prices.ParseBound(strings.TrimSpace(text), m.end)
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
	offer(flags, "policy", taint.Policies...)
	offer(flags, "through", "service", "unnamed-service", "coinjoin", "mixer")
	return l
}
