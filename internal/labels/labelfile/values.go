package labelfile

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/sheet"
)

// darkMarket matches the names of darknet markets, which TagPacks file under
// "market" along with any other.
var darkMarket = regexp.MustCompile(`^(hydra|alphabay|silkroad2?|agora|nucleus|evolution|abraxas|middleearth|sheep|blackbank|` +
	`bluesky|cannabisroad|babylon|germanplaza|greenroad|pandoraopen|hansa|dream|wallstreet)market(place)?$`)

func (f *File) category(r *row, name string) labels.Category {
	stated := r[abuse] + ";" + r[category] + ";" + r[concepts]
	c, known := f.categories[stated]
	if !known {
		c = labels.ParseCategory(stated)
		f.categories[stated] = c
		if word := cmp.Or(r[abuse], r[category]); word != "" && labels.ParseCategory(word) == "" && !cmp.Or(c, f.implied).Illicit() {
			f.warn("%.40q is not a category that Assay knows", word)
		}
	}
	if c == labels.Market && darkMarket.MatchString(sheet.Fold(name)) {
		return labels.DarkMarket
	}
	return cmp.Or(c, f.implied)
}

var (
	nameWords = regexp.MustCompile(`[a-z]+`)
	// neutralWords may stand in a name beside the word that gives its category.
	neutralWords = regexp.MustCompile(`^(us|u|s|treasury|list|lists|address|addresses|wallets|digital|currency|xbt|btc|bitcoin|` +
		`tag|tags|pack|tagpack|scrape|export|latest|new|old|full|all|copy|v)$`)
	tellingWords = map[string]labels.Category{
		"ofac": labels.Sanctions, "sdn": labels.Sanctions, "sanctions": labels.Sanctions, "sanctioned": labels.Sanctions,
		"ransomware": labels.Ransomware, "ransomwhere": labels.Ransomware,
	}
)

// impliedBy gives the category of a list whose name or title says that and no
// more: ofac_XBT does, and ofac_cleared does not.
func impliedBy(name string) (c labels.Category) {
	for _, word := range nameWords.FindAllString(strings.ToLower(name), -1) {
		if told := tellingWords[word]; told != "" && (c == "" || c == told) {
			c = told
		} else if !neutralWords.MatchString(word) {
			return ""
		}
	}
	return c
}

// levels are GraphSense's named confidences, and three everyday ones.
var levels = map[string]int{
	"override": 100, "ownership": 100, "ledgerimmanent": 100, "manualtransaction": 90, "serviceapi": 70, "authoritydata": 60,
	"trustedprovider": 50, "servicedata": 50, "forensic": 50, "untrustedtransaction": 40, "webcrawl": 20, "heuristic": 10, "unknown": 5,
	"high": 80, "medium": 50, "low": 20, "": labels.DefaultConfidence,
}

// confidence reads a level, a percentage, or a fraction with a decimal mark.
func (f *File) confidence(line int, text string) int {
	if level, named := levels[sheet.Fold(text)]; named {
		return level
	}
	digits, percent := strings.CutSuffix(strings.Replace(norm.NFKC.String(text), ",", ".", 1), "%")
	n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if !percent && (n < 1 || n == 1 && strings.Contains(digits, ".")) {
		n *= 100
	}
	if err == nil && n >= 0 && n <= 100 {
		return int(math.Round(n))
	}
	if f.first("confidence " + text) {
		f.warn("line %d: the confidence %.40q is neither a level nor from 0 to 100, and counts as %d", line, text, labels.DefaultConfidence)
	}
	return labels.DefaultConfidence
}

var truths = map[string]bool{"true": true, "yes": true, "y": true, "on": true, "1": true, "false": false, "no": false, "n": false, "off": false, "0": false}

// wholeEntity is by default true for a service only. A listed criminal's address
// is often a deposit address, whose entity is an exchange.
func (f *File) wholeEntity(line int, text string, l labels.Label) bool {
	whole, known := truths[sheet.Fold(text)]
	switch {
	case text != "":
		if !known && f.first("whole "+text) {
			f.warn("line %d: %.40q is neither true nor false, so the label covers only its own address", line, text)
		}
		return whole
	case f.options.WholeEntity != nil:
		return *f.options.WholeEntity
	}
	return l.Category.Service() || l.Category == "" && sheet.Fold(l.Origin) == walletExplorer
}
