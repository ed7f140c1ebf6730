package assayv1

import "errors"

// MaxNeighbours is the most neighbours that an entity's totals give on one side.
const MaxNeighbours = 1000

// Validate checks the request's limits.
func (r *GetEntityRequest) Validate() error {
	return errors.Join(within("limit", r.GetLimit(), 0, MaxPage), within("neighbours", r.GetNeighbours(), 0, MaxNeighbours))
}
