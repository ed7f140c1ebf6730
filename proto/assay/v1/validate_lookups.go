package assayv1

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

// MaxSearch is the longest text to search for, in bytes.
const MaxSearch = 500

// Validate checks the request's limits.
func (r *SearchRequest) Validate() error {
	if strings.TrimSpace(r.GetText()) == "" || len(r.GetText()) > MaxSearch {
		return fmt.Errorf("give a txid, an address, a height, a block hash or part of a label, in at most %d bytes", MaxSearch)
	}
	return nil
}

// Validate checks the request's limits.
func (r *GetBlockRequest) Validate() error {
	return errors.Join(within("summaries", r.GetSummaries(), 0, MaxPage), within("first", r.GetFirst(), 0, math.MaxInt32))
}
