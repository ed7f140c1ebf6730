package assayv1

import (
	"errors"
	"slices"
)

// These keep a request within one message of the catalog.
const maxStarts, maxStartBytes = 10_000, 90

// Validate checks the request's limits.
func (r *StudyRequest) Validate() error {
	if r.To != nil && r.GetTo() < r.GetFrom() {
		return errors.New("to must not be below from")
	}
	if slices.ContainsFunc(r.GetStarts(), func(s string) bool { return len(s) > maxStartBytes }) {
		return errors.New("a start is too long to be a txid or an address")
	}
	return errors.Join(within("from", r.GetFrom(), 0, MaxHeight), within("to", r.GetTo(), 0, MaxHeight), within("the number of starts", int64(len(r.GetStarts())), 0, maxStarts))
}
