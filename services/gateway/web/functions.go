package web

import (
	"encoding/base64"
	"fmt"
	"html/template"
	"maps"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/assay-btc/assay/internal/chart"
	"github.com/assay-btc/assay/internal/summary"
	"github.com/assay-btc/assay/internal/words"
	"github.com/assay-btc/assay/services/explainer/explain"
)

// functions are what templates may call. Those that take a number take any
// kind of integer, or a pointer to one, for which nil is unknown.
var functions = template.FuncMap{
	"btc":    known(words.BTC),
	"amount": known(words.ShortBTC),
	"count":  known(words.Count),
	"when":   known(words.When),
	"bytes":  known(func(n int64) string { return humanize.Bytes(uint64(max(n, 0))) }),
	"counted": func(n any, noun string) string {
		return known(func(n int64) string { return words.Counted(n, noun) })(n)
	},
	"percent": percent,
	"measure": summary.Figure,
	"adds":    explain.Adds,
	"short":   words.Short,
	// plain goes round users' text, which could else reorder the line that it is in.
	"plain":    words.PlainLines,
	"spaced":   strings.NewReplacer("_", " ").Replace,
	"sentence": sentence,
	"shell":    words.ShellWord,
	"pieces":   pieces,
	"segment":  url.PathEscape,
	"list":     func(items ...any) []any { return items },
	"add":      func(a, b any) int64 { return integer(a) + integer(b) },
	"subtract": func(a, b any) int64 { return integer(a) - integer(b) },
	"first":    func(n int, list any) any { v := reflect.ValueOf(list); return v.Slice(0, min(n, v.Len())).Interface() },
	"figure":   figure,
	"svg":      svgURL,
	"settings": flatten,
}

func known(spell func(int64) string) func(any) string {
	return func(n any) string {
		if !reflect.Indirect(reflect.ValueOf(n)).IsValid() {
			return "unknown"
		}
		return spell(integer(n))
	}
}

func integer(n any) int64 {
	return reflect.Indirect(reflect.ValueOf(n)).Convert(reflect.TypeFor[int64]()).Int()
}

// percent keeps a small share from reading as none.
func percent(share float64) string {
	if share > 0 && share < 0.0005 {
		return "<0.1%"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*share), ".0") + "%"
}

// sentence makes one of an error's text.
func sentence(text string) string {
	if text == "" {
		return ""
	}
	first, n := utf8.DecodeRuneInString(text)
	return words.PlainLines(string(unicode.ToUpper(first)) + strings.TrimSuffix(text[n:], ".") + ".")
}

// svgURL is the source of an img, in which an SVG file can run no script.
func svgURL(svg []byte) template.URL {
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))
}

func figure(f chart.Figure) (template.URL, error) {
	svg, err := f.Render("svg")
	return svgURL(svg), err
}

type setting struct{ Name, Value string }

// flatten lists settings by their dotted names.
func flatten(s *structpb.Struct) (all []setting) {
	for _, name := range slices.Sorted(maps.Keys(s.GetFields())) {
		switch value := s.GetFields()[name]; kind := value.GetKind().(type) {
		case *structpb.Value_StructValue:
			for _, inner := range flatten(kind.StructValue) {
				all = append(all, setting{name + "." + inner.Name, inner.Value})
			}
		default:
			all = append(all, setting{name, spellSetting(value)})
		}
	}
	return all
}

// piece is some text, and the txid or address that follows it, if one does.
type piece struct{ Text, Txid, Address string }

var nameInText = regexp.MustCompile(`\b(?:([0-9a-f]{64})|((?:bc|tb|bcrt)1[0-9a-z]{38,}|[123mn][1-9A-HJ-NP-Za-km-z]{25,34}))\b`)

// pieces cuts a sentence of the API's at the names in it, so that they can be links.
func pieces(text string) (all []piece) {
	from := 0
	for _, at := range nameInText.FindAllStringSubmatchIndex(text, -1) {
		p := piece{Text: text[from:at[0]], Address: text[at[0]:at[1]]}
		if at[2] >= 0 {
			p.Txid, p.Address = p.Address, ""
		}
		all, from = append(all, p), at[1]
	}
	return append(all, piece{Text: text[from:]})
}

func spellSetting(value *structpb.Value) string {
	switch kind := value.GetKind().(type) {
	case *structpb.Value_NumberValue:
		return humanize.FtoaWithDigits(kind.NumberValue, 8)
	case *structpb.Value_ListValue:
		var items []string
		for _, item := range kind.ListValue.GetValues() {
			items = append(items, spellSetting(item))
		}
		return strings.Join(items, ", ")
	}
	return fmt.Sprint(value.AsInterface())
}
