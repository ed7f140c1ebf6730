package labelfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/sheet"
)

// The fields of a row, whatever the format.
const (
	address = iota
	txid
	coinbaseTag
	label
	category
	abuse
	concepts
	confidence
	wholeEntity
	origin
	actor
	currency
	network
	fields
)

type row [fields]string

// headers are each field's names, the best first.
var headers = [fields][]string{
	address:     sheet.AddressHeaders,
	txid:        {"txid", "tx hash", "transaction", "transaction id", "transaction hash"},
	coinbaseTag: {"coinbase tag"},
	label:       {"label", "name", "entity", "entity name", "owner", "wallet name", "service", "tag", "family", "description", "note", "notes", "comment"},
	category:    {"category", "entity type", "risk category", "type", "class"},
	abuse:       {"abuse", "abuse type"},
	concepts:    {"concepts"},
	confidence:  {"confidence"},
	wholeEntity: {"whole entity", "is cluster definer"},
	origin:      {"origin", "source", "url", "link", "reference"},
	actor:       {"actor"},
	currency:    {"currency", "coin", "asset", "symbol", "ticker"},
	network:     {"network", "chain", "blockchain"},
}

// bitcoinWords say Bitcoin in a currency or network field, or say nothing of the coin.
var bitcoinWords = []string{"", "btc", "xbt", "bitcoin", "bitcoinbtc", "btcbitcoin", "bitcoinmainnet", "btcmainnet",
	"omni", "main", "mainnet", "tbtc", "testnet", "testnet3", "testnet4", "signet", "regtest", "na", "null", "none", "unknown"}

var errOtherCoin = errors.New("it is for another coin")

func (r *row) subject() (subject labels.Subject, text string, err error) {
	if text = cmp.Or(r[address], r[txid]); text == "" && r[coinbaseTag] != "" {
		return labels.CoinbaseTag(r[coinbaseTag]), r[coinbaseTag], nil
	}
	if len(text) > 8 && strings.EqualFold(text[:8], "bitcoin:") {
		text, _, _ = strings.Cut(text[8:], "?")
	}
	coin := sheet.Fold(cmp.Or(r[network], r[currency]))
	subject, err = labels.ParseSubject(text)
	// Tether was also issued on Bitcoin, to Bitcoin's addresses.
	if tether := coin == "usdt" && err == nil && subject.Kind() == "address"; !tether && !slices.Contains(bitcoinWords, coin) {
		return "", "", errOtherCoin
	}
	return subject, text, err
}

// add imports a row, or notes why it cannot.
func (f *File) add(line int, r *row) {
	subject, text, err := r.subject()
	if err != nil {
		f.skip(line, err)
		return
	}
	l := labels.Label{Label: cmp.Or(r[label], f.options.Label, r[actor], f.Source), Source: f.Source, Origin: r[origin], Actor: r[actor]}
	l.Category = f.category(r, l.Label)
	l.Confidence, l.WholeEntity = f.confidence(line, r[confidence]), f.wholeEntity(line, r[wholeEntity], l)
	tag := labels.Tag{Subject: subject, Label: l}
	if err := tag.Check(); err != nil {
		f.skip(line, err)
		return
	}
	f.Entries = append(f.Entries, Entry{tag, text})
}

func (f *File) skip(line int, reason error) {
	f.Skipped = append(f.Skipped, Skipped{line, reason.Error(), errors.Is(reason, errOtherCoin)})
}

const maxWarnings = 10

func (f *File) warn(format string, args ...any) {
	if len(f.Warnings) < maxWarnings {
		f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
	}
}

// first is true once for each problem that many rows may share.
func (f *File) first(problem string) bool {
	seen := f.noted[problem]
	f.noted[problem] = true
	return !seen
}
