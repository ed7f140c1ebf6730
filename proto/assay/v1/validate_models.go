package assayv1

import "errors"

// Unknown is the class of a prediction whose confidence is too low.
const Unknown = "unknown"

// CheckConfidence checks a limit below which a model answers Unknown.
func CheckConfidence(limit float64) error {
	if limit >= 0 && limit <= 1 {
		return nil
	}
	return errors.New("the least confidence must be from 0 to 1")
}
