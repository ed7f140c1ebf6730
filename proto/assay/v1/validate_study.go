package assayv1

import "errors"

// Validate checks the request's limits.
func (r *StudyRequest) Validate() error {
	if r.To != nil && r.GetTo() < r.GetFrom() {
		return errors.New("to must not be below from")
	}
	return errors.Join(within("from", r.GetFrom(), 0, MaxHeight), within("to", r.GetTo(), 0, MaxHeight), within("the number of starts", int64(len(r.GetStarts())), 0, 100_000))
}
