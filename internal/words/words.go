// Package words spells amounts, counts and times for people, the same way in
// the terminal, the web app and reports.
package words

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Plain replaces the characters by which users' text could steer a terminal or reorder a line.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// PlainLines is Plain for a text whose line breaks count.
func PlainLines(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = Plain(lines[i])
	}
	return strings.Join(lines, "\n")
}

// BTC gives every digit of an amount.
func BTC(sat int64) string {
	sign := ""
	if sat < 0 {
		sign, sat = "-", -sat
	}
	return fmt.Sprintf("%s%s.%08d BTC", sign, humanize.Comma(sat/1e8), sat%1e8)
}

// ShortBTC is BTC without its trailing zeros.
func ShortBTC(sat int64) string {
	return strings.TrimSuffix(strings.TrimRight(strings.TrimSuffix(BTC(sat), " BTC"), "0"), ".") + " BTC"
}

// MaybeBTC is BTC for an amount that may be unknown.
func MaybeBTC(sat *int64) string {
	if sat == nil {
		return "unknown"
	}
	return BTC(*sat)
}

// Count groups a number's thousands.
func Count(n int64) string { return humanize.Comma(n) }

// Counted gives a number with its noun: "1 entity", "2,500 entities".
func Counted[N int | int32 | int64](n N, noun string) string { return english.Plural(int(n), noun, "") }

// When gives Unix seconds to the minute.
func When(unix int64) string { return time.Unix(unix, 0).UTC().Format("2006-01-02 15:04 UTC") }

// Percent gives a share of 1.
func Percent(share float64) string { return humanize.FtoaWithDigits(100*share, 4) + "%" }

// Short leaves out the middle of a txid or an address. Both ends stay, since a look-alike shares only some.
func Short(id string) string {
	const end = 8
	if r := []rune(id); len(r) > 2*end+3 {
		return string(r[:end]) + "…" + string(r[len(r)-end:])
	}
	return id
}

// ShellWord quotes a text for a command that the user may paste.
func ShellWord(text string) string {
	unsafe := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-:", r)
	}
	if text != "" && !strings.ContainsFunc(text, unsafe) {
		return text
	}
	return "'" + strings.ReplaceAll(Plain(text), "'", `'\''`) + "'"
}
