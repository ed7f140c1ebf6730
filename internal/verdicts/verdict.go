// Package verdicts keeps what analysts have decided about findings, and says
// what a model may learn from that. A verdict's labels are never stored: each
// training works them out from the verdicts, so the two cannot disagree.
package verdicts

// Format numbers the layout of a stored Verdict.
const Format = 1

// The states of a finding.
const (
	Open      = "open"
	Confirmed = "confirmed"
	Dismissed = "dismissed"
)

// What a finding's transactions are known to be.
const (
	Unknown = "unknown"
	Illicit = "illicit"
	Licit   = "licit"
)

// MaxTxids keeps a verdict within one message.
const MaxTxids = 10_000

// Verdict is the last word on one finding. It names no position, so it outlives any graph.
type Verdict struct {
	Format  int    `json:"format"`
	Kind    string `json:"kind"`
	ID      string `json:"id"`
	State   string `json:"state"`
	Conduct string `json:"conduct"`
	By      string `json:"by"`
	// Time is in Unix seconds.
	Time int64  `json:"time"`
	Note string `json:"note,omitempty"`

	// The finding as it was when judged.
	Rule       string `json:"rule"`
	Confidence int32  `json:"confidence"`
	Height     int64  `json:"height"`
	// Txids are the transactions that it labels.
	Txids []string `json:"txids"`
}

// DefaultConduct is what a verdict says of lawfulness by itself. Only a score
// claims a crime: any pattern may be as well lawful as not.
func DefaultConduct(kind, state string) string {
	switch {
	case kind == "score" && state == Confirmed:
		return Illicit
	case kind == "score" && state == Dismissed:
		return Licit
	}
	return Unknown
}
