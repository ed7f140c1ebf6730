package assayv1

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"
)

// Limits on drawings and cases.
const (
	MaxDrawnOutputs = 10_000
	MaxDrawSteps    = 300
	MaxCaseNotes    = 100_000
	maxCaseTitle    = 200
	maxNodeNotes    = 1000
	maxNodeID       = 1000
	maxCasesPage    = 200
)

var drawActions = []string{"forward", "forward-all", "backward", "backward-all", "pick", "remove", "unfold"}

func nodeID(id string) error {
	return within("the length of a node's id", int64(len(id)), 1, maxNodeID)
}

// Validate checks the request's limits.
func (r *DrawTraceRequest) Validate() error {
	if strings.TrimSpace(r.GetStart()) == "" {
		return errors.New("a drawing needs a start: an address, a txid or TXID:VOUT")
	}
	err := errors.Join(r.GetLimits().Validate(), nodeID(r.GetStart()), within("the outputs of one step", r.GetLimits().GetMaxOutputs(), 0, MaxDrawnOutputs),
		within("the number of steps", int64(len(r.GetSteps())), 0, MaxDrawSteps), within("the number of nodes to keep", int64(len(r.GetKeep())), 0, maxNodeNotes))
	for i := 0; i < len(r.GetSteps()) && err == nil; i++ {
		if err = nodeID(r.Steps[i].GetNode()); !slices.Contains(drawActions, r.Steps[i].GetAction()) {
			err = fmt.Errorf("step %d must be one of %s", i+1, strings.Join(drawActions, ", "))
		}
	}
	return err
}

// Validate checks the request's limits.
func (r *SaveCaseRequest) Validate() error {
	if strings.TrimSpace(r.GetTitle()) == "" {
		return errors.New("a case needs a title")
	}
	letters, noted := utf8.RuneCountInString(r.GetNotes()), map[string]bool{}
	err := within("the number of notes on nodes", int64(len(r.GetNodeNotes())), 0, maxNodeNotes)
	for i := 0; i < len(r.GetNodeNotes()) && err == nil; i++ {
		note := r.NodeNotes[i]
		if err = nodeID(note.GetNode()); noted[note.GetNode()] {
			err = errors.New("a node can have one note")
		}
		letters, noted[note.GetNode()] = letters+utf8.RuneCountInString(note.GetText()), true
	}
	if r.GetTrace() != nil || r.GetId() == "" {
		err = errors.Join(err, r.GetTrace().Validate())
	}
	return errors.Join(err, within("the title's length", int64(utf8.RuneCountInString(r.GetTitle())), 1, maxCaseTitle),
		within("the length of all the notes", int64(letters), 0, MaxCaseNotes))
}

// Redacted is the request for the audit log, which would otherwise keep a removed case's words.
func (r *SaveCaseRequest) Redacted() proto.Message {
	return &SaveCaseRequest{Id: r.Id, Version: r.Version, Title: "(withheld)", Trace: r.Trace}
}

// Validate checks the request's limits.
func (r *ListCasesRequest) Validate() error {
	return within("the limit", r.GetLimit(), 0, maxCasesPage)
}
