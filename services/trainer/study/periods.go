package study

import (
	"fmt"
	"strconv"
	"time"
)

// MaxPeriods keeps a result small enough for one record.
const MaxPeriods = 1000

// Period is the blocks from Start up to End, counted from a study's first.
type Period struct {
	Name       string
	Start, End int
}

// Periods cuts blocks into runs of a length, or with 0 into months in UTC.
// Block times can step back: a month starts with the first block that reaches it.
func Periods(times []int64, length int) (periods []Period, err error) {
	var next int64
	for i, at := range times {
		switch {
		case length > 0 && i%length == 0:
			periods = append(periods, Period{Name: strconv.Itoa(len(periods) + 1), Start: i})
		case length == 0 && at >= next:
			t := time.Unix(at, 0).UTC()
			next = time.Date(t.Year(), t.Month()+1, 1, 0, 0, 0, 0, time.UTC).Unix()
			periods = append(periods, Period{Name: t.Format("2006-01"), Start: i})
		}
		if periods[len(periods)-1].End = i + 1; len(periods) > MaxPeriods {
			return nil, fmt.Errorf("a study has at most %d periods; make them longer with --set period_blocks=%d", MaxPeriods, len(times)/MaxPeriods+1)
		}
	}
	return periods, nil
}
