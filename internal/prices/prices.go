// Package prices reads a file of bitcoin's price over time, in any one currency.
package prices

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/assay-btc/assay/internal/sheet"
)

// Point is the price from a Unix time on.
type Point struct {
	Time  int64
	Price float64
}

// Series is points in order of time.
type Series []Point

// lifetime is how long a price counts for if no later one follows.
const lifetime = 7 * 24 * 3600

// At gives the latest price at or before a time, unless that is over a week old.
func (s Series) At(unix int64) (float64, bool) {
	at := sort.Search(len(s), func(i int) bool { return s[i].Time > unix }) - 1
	if at < 0 || unix-s[at].Time > lifetime {
		return 0, false
	}
	return s[at].Price, true
}

var layout = sheet.Layout{
	Columns: [][]string{
		{"date", "time", "timestamp", "datetime", "day", "snapped at", "datum"},
		{"price", "close", "closing price", "price usd", "price eur", "usd", "eur", "btc price", "market price", "rate", "value", "kurs", "preis"},
	},
	IsKey: regexp.MustCompile(`^(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{10}(\d{3})?$|[A-Za-z]{3,9} \d{1,2}, \d{4}|\d{1,2}[ -][A-Za-z]{3,9}[ -]\d{2,4})`).MatchString,
}

// Parse reads a table of dates and prices. One bad row fails it, since its day
// would otherwise take the price of the day before.
func Parse(data []byte) (Series, error) {
	table, err := sheet.Parse(data, layout)
	if err != nil {
		return nil, err
	}
	if len(table.Rows) == 0 {
		return nil, errors.New("it has no rows of a date and a price")
	}
	if err := oneCurrency(table.Header); err != nil {
		return nil, err
	}
	texts := make([]string, len(table.Rows))
	for i, row := range table.Rows {
		if texts[i] = table.Cell(row, "price"); !table.Has("price") {
			if len(row.Cells) != 2 {
				return nil, fmt.Errorf("line %d: cannot tell which column is the price; give it the header price", row.Line)
			}
			texts[i] = row.Cells[1-slices.Index(row.Cells, table.Cell(row, "date"))&1]
		}
		texts[i] = ornament.ReplaceAllString(texts[i], "")
	}
	mark := decimalMark(texts)
	byTime := map[int64]float64{}
	for i, row := range table.Rows {
		at, _, badDate := ParseTime(table.Cell(row, "date"))
		price, badPrice := parsePrice(texts[i], mark)
		if other, twice := byTime[at]; twice && other != price && badPrice == nil {
			badPrice = errors.New("an earlier line has another price for the same time")
		}
		if err := cmp.Or(table.Check(row), badDate, badPrice); err != nil {
			return nil, fmt.Errorf("line %d: %w", row.Line, err)
		}
		byTime[at] = price
	}
	var series Series
	for _, at := range slices.Sorted(maps.Keys(byTime)) {
		series = append(series, Point{at, byTime[at]})
	}
	return series, nil
}

var currencyHeader = regexp.MustCompile(`^(price)?(usd|eur|gbp|chf|jpy|cad|aud)$`)

// oneCurrency refuses a header in which only the currency tells prices apart.
func oneCurrency(header sheet.Row) error {
	var columns []string
	for _, cell := range header.Cells {
		if sheet.Fold(cell) == "price" {
			return nil
		} else if currencyHeader.MatchString(sheet.Fold(cell)) {
			columns = append(columns, cell)
		}
	}
	if len(columns) > 1 {
		return fmt.Errorf("line %d: both %q and %q could be the price; give the right one the header price", header.Line, columns[0], columns[1])
	}
	return nil
}

var (
	// ornament is a currency's sign or code, and the marks that can only group digits.
	ornament = regexp.MustCompile(`[\p{Sc}\p{Zs}'’]|^[A-Z]{3}|[A-Z]{3}$`)
	// either is a number such as 1,234, whose one mark may group digits or start the decimals.
	either  = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	numbers = map[byte]*regexp.Regexp{
		'.': regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?([eE][-+]?\d{1,2})?$`),
		',': regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?([eE][-+]?\d{1,2})?$`),
	}
)

// decimalMark is the one that the first telling number has, or 0.
func decimalMark(texts []string) byte {
	for _, text := range texts {
		if point, comma := numbers['.'].MatchString(text), numbers[','].MatchString(text); point != comma {
			return map[bool]byte{true: '.', false: ','}[point]
		}
	}
	return 0
}

func parsePrice(text string, mark byte) (float64, error) {
	if mark == 0 && either.MatchString(text) {
		return 0, fmt.Errorf("the price %s may have decimals or thousands; write it without a thousands mark, or with two decimals", text)
	}
	if mark = cmp.Or(mark, '.'); !numbers[mark].MatchString(text) {
		return 0, fmt.Errorf("%q is not a price written as on the other lines", text)
	}
	if mark == ',' {
		return strconv.ParseFloat(strings.NewReplacer(".", "", ",", ".").Replace(text), 64)
	}
	return strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
}
