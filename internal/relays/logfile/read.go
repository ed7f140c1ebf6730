// Package logfile reads and writes a listener's log: a table with a row for each record.
package logfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/assay-btc/assay/internal/prices"
	"github.com/assay-btc/assay/internal/relays"
	"github.com/assay-btc/assay/internal/sheet"
)

// maxBytes is over two weeks of mainnet.
const maxBytes = 1 << 30

var (
	layout = sheet.Layout{
		Columns: [][]string{
			{"txid", "tx", "transaction", "transaction id", "tx hash", "hash"},
			{"peer", "first peer", "ip", "ip address", "host"},
			{"seen", "seen_ms", "first seen", "time", "timestamp"},
			{"peers", "connected"},
			{"listener", "observer"},
		},
		IsKey: func(cell string) bool {
			return len(cell) >= 56 && len(cell) <= 72 && strings.Trim(cell, "0123456789abcdefABCDEF") == ""
		},
	}
	// These keep the fraction of a second, which other forms lose.
	exactTimes  = []string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", time.DateTime + "Z07:00", "2006-01-02T15:04:05Z0700", time.DateTime + "Z07"}
	unixSeconds = regexp.MustCompile(`^\d{10}\.\d+$`)
)

// Read gives a log's good rows, and tells skip of each bad one. Rows that name
// no listener get the given one.
func Read(path, listener string, now time.Time, skip func(line int, why error)) ([]relays.Record, error) {
	data, err := contents(path)
	if err != nil {
		return nil, err
	}
	s, err := sheet.Parse(data, layout)
	if err != nil {
		return nil, err
	}
	if len(s.Rows)+len(s.Titles) > 0 && (!s.Has("peer") || !s.Has("seen")) {
		return nil, errors.New("it needs a header with the columns txid, peer and seen")
	}
	var parser relays.Parser
	parse := func(row sheet.Row) (r relays.Record, err error) {
		if err := s.Check(row); err != nil {
			return r, err
		}
		seen, err := parseTime(s.Cell(row, "seen"))
		if err != nil {
			return r, err
		}
		var peers *int32
		if cell := s.Cell(row, "peers"); cell != "" {
			n, err := strconv.ParseFloat(cell, 32)
			if err != nil || n != math.Trunc(n) {
				return r, errors.New("the number of peers is not a whole number")
			}
			peers = new(int32(max(0, min(n, relays.MaxPeers+1))))
		}
		return parser.Parse(s.Cell(row, "txid"), cmp.Or(s.Cell(row, "listener"), listener), s.Cell(row, "peer"), seen, peers, now)
	}
	records := make([]relays.Record, 0, len(s.Rows))
	for _, row := range s.Rows {
		if r, err := parse(row); err != nil {
			skip(row.Line, err)
		} else {
			records = append(records, r)
		}
	}
	return records, nil
}

func contents(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var data []byte
	if info.Size() <= maxBytes { // a pipe has none
		data, err = io.ReadAll(io.LimitReader(file, maxBytes+1))
	}
	if max(info.Size(), int64(len(data))) > maxBytes {
		return nil, fmt.Errorf("a log may take at most %d GiB; split it, with the header in each piece", maxBytes>>30)
	}
	return data, err
}

// parseTime gives Unix milliseconds.
func parseTime(text string) (int64, error) {
	if len(text) == 13 {
		if ms, err := strconv.ParseInt(text, 10, 64); err == nil {
			return ms, nil
		}
	}
	for _, form := range exactTimes {
		if t, err := time.Parse(form, text); err == nil {
			return t.UnixMilli(), nil
		}
	}
	if unixSeconds.MatchString(text) {
		return strconv.ParseInt(text[:10]+(text[11:] + "00")[:3], 10, 64)
	}
	unix, wholeDay, err := prices.ParseTime(text)
	if err != nil || wholeDay {
		return 0, errors.New("cannot tell when it was seen; write 2024-02-21T14:30:00.250Z, or Unix seconds or milliseconds")
	}
	return 1000 * unix, nil
}
