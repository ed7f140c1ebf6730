package assayv1

import (
	"cmp"
	"errors"
	"fmt"
)

// Limits on one watch.
const (
	MaxWatchedAddresses = 200_000
	MaxWatchedEntities  = 1000
	maxWatchName        = 200
	maxSat              = 21e14
)

// Validate checks the request's limits.
func (r *AddWatchRequest) Validate() error {
	switch n := len(r.GetAddresses()); {
	case n > MaxWatchedAddresses:
		return fmt.Errorf("one watch takes at most %d addresses", MaxWatchedAddresses)
	case r.GetEntity() && (n == 0 || n > MaxWatchedEntities):
		return fmt.Errorf("a watch of entities takes from 1 to %d addresses", MaxWatchedEntities)
	case r.GetMixer() && r.GetCategory() != "":
		return errors.New("a watch takes a category or mixers, not both; add two")
	case len(r.GetName()) > maxWatchName:
		return fmt.Errorf("a watch's name has at most %d bytes", maxWatchName)
	}
	return cmp.Or(within("min_sat", r.GetMinSat(), 0, maxSat), within("from", r.GetFrom(), 0, MaxHeight))
}

// Validate checks the request's limits.
func (r *ListAlertsRequest) Validate() error {
	return cmp.Or(within("limit", r.GetLimit(), 0, MaxPage), within("after", r.GetAfter(), 0, 1<<62))
}
