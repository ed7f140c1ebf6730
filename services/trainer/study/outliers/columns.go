package outliers

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/assay-btc/assay/internal/labels"
)

type unit int

const (
	date unit = iota
	satoshis
	number
)

// side says whom a column describes.
type side int

const (
	neither side = iota
	sender
	recipient
)

type column struct {
	name, words string
	unit        unit
	side        side
}

// plainColumns is the number that owe nothing to labels. They come first.
const plainColumns = 14

// columns is in the order of values.
func (p *profiles) columns() []column {
	all := []column{{"time", "the payment's date", date, neither}, {"amount", "the amount", satoshis, neither}}
	forBoth := func(some ...column) {
		for i, who := range []string{"sender", "recipient"} {
			for _, c := range some {
				all = append(all, column{who + "_" + c.name, "the " + who + "'s " + c.words, c.unit, sender + side(i)})
			}
		}
	}
	forBoth(
		column{name: "first_seen", words: "first day", unit: date},
		column{name: "mean_payment", words: "mean payment", unit: satoshis},
		column{name: "largest_payment", words: "largest payment", unit: satoshis},
		column{name: "busiest_month", words: "number of payments in its busiest month", unit: number},
		column{name: "balance", words: "balance", unit: satoshis},
		column{name: "pagerank", words: "relative PageRank", unit: number},
	)
	var contacts []column
	for i, c := range labels.Categories {
		if p.used>>i&1 != 0 {
			contacts = append(contacts, column{name: "contacts_" + string(c), words: "number of " + strings.ReplaceAll(string(c), "_", " ") + " contacts", unit: number})
		}
	}
	forBoth(contacts...)
	return all
}

// values gives a payment's columns, in the memory of row.
func (p *profiles) values(row []float64, pay *payment) []float64 {
	row = append(row[:0], float64(pay.time), float64(pay.amount))
	both := [2]int32{pay.from, pay.to}
	for _, entity := range both {
		e := &p.of[entity]
		row = append(row, float64(e.firstSeen), e.total/float64(e.payments), float64(e.largest), float64(e.busiest), float64(max(e.balance, 0)), float64(p.rank[entity]))
	}
	for _, entity := range both {
		for _, n := range p.contactsOf(&p.of[entity]) {
			row = append(row, float64(n))
		}
	}
	return row
}

// scaled is a log, but for a date.
func (u unit) scaled(value float64) float64 {
	if u == date || value == 0 {
		return value
	}
	return math.Log(1 + value)
}

func (u unit) unscaled(x float64) float64 {
	if u == date {
		return x
	}
	return max(math.Expm1(x), 0)
}

// leastDeviation keeps a small change in a column that hardly varies from counting as a great one.
func (u unit) leastDeviation() float64 {
	if u == date {
		return 24 * 60 * 60
	}
	return 0.25
}

func (u unit) spell(value float64) string {
	switch u {
	case date:
		return time.Unix(int64(value), 0).UTC().Format(time.DateOnly)
	case satoshis:
		return strconv.FormatFloat(math.Round(value)/1e8, 'f', -1, 64) + " BTC"
	}
	return humanize.Commaf(math.Round(10*value) / 10)
}

func (c column) reason(value, usual float64) string {
	if c.unit != date {
		usual, _ = strconv.ParseFloat(strconv.FormatFloat(usual, 'e', 1, 64), 64) // to two figures
	}
	return fmt.Sprintf("%s is %s, where about %s is usual in its cluster", c.words, c.unit.spell(value), c.unit.spell(usual))
}
