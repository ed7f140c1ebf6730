package prices

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"
)

var (
	unixTime = regexp.MustCompile(`^\d{10}(\d{3})?$`)
	// With slashes or dashes either the day or the month may come first, so those are left out.
	days   = []string{"2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "Jan 2, 2006", "January 2, 2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06"}
	clocks = []string{"T15:04:05Z07:00", " 15:04:05Z07:00", "T15:04:05", " 15:04:05", " 15:04:05 UTC", "T15:04", " 15:04", " 15:04 UTC"}
)

// ParseTime reads a date, a date and a time, or Unix seconds or milliseconds.
// Without a zone it is UTC. It also says whether the text is a whole day.
func ParseTime(text string) (unix int64, wholeDay bool, err error) {
	if unixTime.MatchString(text) {
		unix, err = strconv.ParseInt(text[:10], 10, 64)
		return unix, false, err
	}
	for _, day := range days {
		for _, clock := range append([]string{""}, clocks...) {
			if t, err := time.Parse(day+clock, text); err == nil {
				return t.Unix(), clock == "", nil
			}
		}
	}
	return 0, false, fmt.Errorf("cannot tell which date %q is; write it as 2024-02-21, 2024-02-21T14:30:00Z or Unix seconds", text)
}

// ParseBound reads the start or the end of a period. A bare date covers its whole day.
func ParseBound(text string, end bool) (int64, error) {
	unix, wholeDay, err := ParseTime(text)
	if wholeDay && end {
		unix += 24*3600 - 1
	}
	if err == nil && end && unix == 0 { // the API takes 0 for no end
		return 0, errors.New("the end must be after the start of 1970")
	}
	return unix, err
}
