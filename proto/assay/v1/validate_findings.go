package assayv1

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// FindingKinds are the kinds of finding. A request for none lists DefaultFindingKinds, in order.
var (
	FindingKinds        = []string{"mixer", "coinjoin", "mixer-service", "peel-chain", "sweep", "batch-payout", "market-trade", "score", "outlier"}
	DefaultFindingKinds = FindingKinds[:2:2]
	// RuleFindingKinds are those that need no model and no study.
	RuleFindingKinds = FindingKinds[:7:7]
)

// FindingRules are the rules of each of RuleFindingKinds. A score's rule is its model's name, and an outlier's its method.
var FindingRules = map[string][]string{
	"mixer": {"p2sh", "same-type"}, "coinjoin": {"whirlpool", "wasabi1", "wasabi2", "joinmarket"}, "mixer-service": {"shared-sweeper"},
	"peel-chain": {"peel-step"}, "sweep": {"sweep"}, "batch-payout": {"batch-payout"}, "market-trade": {"market-trade"},
}

// FindingStates are those that a listing can ask for. A verdict sets any but the last.
var FindingStates = []string{"open", "confirmed", "dismissed", "all"}

// MaxVerdictNote is the most characters in a verdict's note.
const MaxVerdictNote = 10_000

var findingID = regexp.MustCompile(`^[0-9a-fA-F]{64}(-[a-z-]{1,20})?$`)

// Decided says that it asks for findings by their verdicts.
func (r *ListFindingsRequest) Decided() bool {
	return r.GetState() == "confirmed" || r.GetState() == "dismissed"
}

// Kinds lists those that it asks for, in order.
func (r *ListFindingsRequest) Kinds() []string {
	switch {
	case r.GetKind() != "":
		return []string{r.GetKind()}
	case r.GetTxid() != "":
		return slices.DeleteFunc(slices.Clone(FindingKinds), func(kind string) bool { return kind == "mixer-service" })
	case r.Decided():
		return FindingKinds
	}
	return DefaultFindingKinds
}

// Validate checks the request's limits.
func (r *ListFindingsRequest) Validate() error {
	if r.To != nil && r.GetTo() < r.GetFrom() {
		return errors.New("to must not be below from")
	}
	return cmp.Or(
		checkKind(cmp.Or(r.GetKind(), FindingKinds[0])), r.checkRule(),
		among("state", FindingStates, cmp.Or(r.GetState(), "all")),
		within("limit", r.GetLimit(), 0, MaxPage), within("the least confidence", r.GetMinConfidence(), 0, 100),
		within("from", r.GetFrom(), 0, MaxHeight), within("to", r.GetTo(), 0, MaxHeight),
	)
}

func (r *ListFindingsRequest) checkRule() error {
	var rules []string
	for _, kind := range r.Kinds() {
		if r.GetRule() == "" || FindingRules[kind] == nil {
			return nil
		}
		rules = append(rules, FindingRules[kind]...)
	}
	return among("rule of that kind", rules, r.GetRule())
}

func checkKind(kind string) error {
	if !slices.Contains(FindingKinds, kind) {
		return fmt.Errorf("the kind must be one of %s", strings.Join(FindingKinds, ", "))
	}
	return nil
}

func checkFinding(kind, id string) error {
	if !findingID.MatchString(id) {
		return errors.New("a finding's id is a txid, for some with a suffix such as -service")
	}
	return checkKind(kind)
}

// Validate checks the request's limits.
func (r *GetFindingRequest) Validate() error { return checkFinding(r.GetKind(), r.GetId()) }

// Validate checks the request's limits.
func (r *SetVerdictRequest) Validate() error {
	switch {
	case utf8.RuneCountInString(r.GetNote()) > MaxVerdictNote:
		return fmt.Errorf("a note takes at most %d characters", MaxVerdictNote)
	case !utf8.ValidString(r.GetNote()):
		return errors.New("the note is not UTF-8 text")
	case r.GetState() == "open" && cmp.Or(r.GetConduct(), "unknown") != "unknown":
		return errors.New("an open finding teaches nothing, so it takes no conduct")
	}
	return cmp.Or(
		checkFinding(r.GetKind(), r.GetId()), among("state", FindingStates[:3], r.GetState()),
		among("conduct", []string{"illicit", "licit", "unknown"}, cmp.Or(r.GetConduct(), "unknown")),
	)
}
