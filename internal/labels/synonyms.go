package labels

import (
	"fmt"
	"strings"

	"github.com/assay-btc/assay/internal/sheet"
)

// synonyms are other lists' words for each category, as sheet.Fold spells them.
var synonyms = map[Category]string{
	Sanctions:    "sanction sanctioned sanctionedentity sanctionslist ofac ofacsdn sdn",
	Terrorism:    "terror terrorist terroristfinancing terrorismfinancing",
	Ransomware:   "ransom",
	Theft:        "thief stolen stolenfunds stolencoins hack hacked hacker hacking servicehack accounthack exchangehack exploit",
	Scam:         "fraud investmentfraud phishing ponzi ponzischeme pyramidscheme",
	Extortion:    "sextortion blackmail",
	DarkMarket:   "darknet darknetmarket darknetmarketplace darkweb darkwebmarket dnm",
	Mixer:        "mixing mixingservice tumbler",
	Exchange:     "cex cryptoexchange",
	Market:       "marketplace",
	Gambling:     "casino betting",
	Pool:         "miner mining miningpool miningservice",
	Custodian:    "custody walletservice hostedwallet custodialwallet",
	OtherService: "otherservice paymentprocessor paymentprocessing merchant shop faucet atm hosting vpn",
	Charity:      "donation nonprofit",
	Organization: "organisation company",
	Individual:   "person",
}

var categoryNamed = func() map[string]Category {
	named := map[string]Category{}
	for _, c := range Categories {
		for word := range strings.FieldsSeq(synonyms[c] + " " + sheet.Fold(string(c))) {
			named[word], named[word+"s"] = c, c
		}
	}
	return named
}()

// ParseCategory reads a category's name or a common synonym, and gives "" for
// any other word. Of several, such as "exchange; hack", it takes the first
// illicit one, or else the first.
func ParseCategory(text string) (category Category) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;|/", r) }) {
		if c := categoryNamed[sheet.Fold(word)]; category == "" || c.Illicit() && !category.Illicit() {
			category = c
		}
	}
	return category
}

// CategoryNamed is ParseCategory for what a user typed, where an unknown word is a mistake.
func CategoryNamed(text string) (Category, error) {
	c := ParseCategory(text)
	if c == "" && text != "" {
		return "", fmt.Errorf("%.40q is not a category; use one of %s", text, strings.Trim(fmt.Sprint(Categories), "[]"))
	}
	return c, nil
}
