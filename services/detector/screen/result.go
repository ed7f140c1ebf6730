package screen

import (
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
)

// Subject is an address, or else some outputs that are screened as one deposit.
type Subject struct {
	Address schema.Pos
	Outputs []schema.Output
}

// Exposure is the value that a subject had from, or gave to, one category at one distance.
type Exposure struct {
	Category labels.Category
	Sending  bool
	Hops     int // 1 is direct
	Value    int64
	// Dust is the part of Value that came in outputs too small to count.
	Dust int64
	// Fiat is nil unless there is a price for every part.
	Fiat *float64
	// At is the subject's own input or output with the largest part, and Other
	// the address at the far end of that, if there is one.
	At, Other schema.Pos
	// The caller fills in these, which name At and Other.
	Txid         string
	Counterparty *string
	Label        *labels.Label

	largest int64
}

// Direction is receiving or sending.
func (e *Exposure) Direction() string {
	if e.Sending {
		return "sending"
	}
	return "receiving"
}

// Result is a subject's exposure.
type Result struct {
	Subject
	Entity schema.Pos
	// Received and Sent are within the period.
	Received, Sent int64
	Exposure       []Exposure
	Links          []Link
	// Idle says that it has no transaction within the period.
	Idle bool
	// Recent says that only the newest transactions were followed to owners that are not illicit.
	Recent bool
}
