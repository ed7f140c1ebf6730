package labels

import (
	"errors"
	"fmt"
	"strings"
)

// Limits on one import.
const (
	MaxImport = 1_000_000
	MaxLists  = 10_000

	maxText       = 2000
	maxSourceName = 200
	// A shorter tag would turn up by chance, and a coinbase script holds no longer one.
	minCoinbaseTag, maxCoinbaseTag = 3, 100
)

// DefaultConfidence is that of a label whose list states none.
const DefaultConfidence = 50

// DemoSource is the list of the demo's simulated owners. It counts only while
// the graph is the demo's.
const DemoSource = "assay-demo"

// CheckSource checks a list's name.
func CheckSource(name string) error {
	if name == "" || len(name) > maxSourceName || name != strings.TrimSpace(name) {
		return fmt.Errorf("a list's name takes 1 to %d bytes, with no space at either end", maxSourceName)
	}
	return nil
}

// Check says why a tag cannot be stored.
func (t Tag) Check() error {
	switch {
	case t.Label.Label == "":
		return errors.New("it has no label")
	case max(len(t.Label.Label), len(t.Origin), len(t.Actor)) > maxText:
		return fmt.Errorf("a label, origin or actor takes at most %d bytes", maxText)
	case t.Confidence < 0 || t.Confidence > 100:
		return errors.New("its confidence must be from 0 to 100")
	case t.Subject[0] == scopeCoinbase && (len(t.Subject[1:]) < minCoinbaseTag || len(t.Subject[1:]) > maxCoinbaseTag):
		return fmt.Errorf("a coinbase tag takes %d to %d bytes", minCoinbaseTag, maxCoinbaseTag)
	}
	return nil
}
