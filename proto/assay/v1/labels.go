package assayv1

import "errors"

// Validate checks the request's limits.
func (r *ListLabelsRequest) Validate() error {
	if r.GetHistory() && (r.GetAll() || r.GetConflicts() || r.GetCategory() != "" || len(r.GetAddresses()) > 0) {
		return errors.New("the history can be narrowed only by source")
	}
	return within("limit", r.GetLimit(), 0, MaxPage)
}

// WantsLabels says whether the answer has labels, and not lists or history.
func (r *ListLabelsRequest) WantsLabels() bool {
	return !r.GetHistory() && (r.GetAll() || r.GetConflicts() || r.GetSource() != "" || r.GetCategory() != "" || len(r.GetAddresses()) > 0)
}
