package assayv1

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// What an export can be asked for.
var (
	ExportFormats = []string{"parquet", "csv", "bitcoingraph", "tagpack", "graphml"}
	ExportTables  = []string{"blocks", "transactions", "inputs", "outputs", "addresses", "entities", "findings"}
)

func among(what string, known []string, given ...string) error {
	for _, name := range given {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%.40q is not a %s; choose from %s", name, what, strings.Join(known, ", "))
		}
	}
	return nil
}

// chosen lists what was given, each once and in the order of known.
func chosen(known, given, otherwise []string) []string {
	if len(given) == 0 {
		return otherwise
	}
	return slices.DeleteFunc(slices.Clone(known), func(name string) bool { return !slices.Contains(given, name) })
}

// Tabular says whether the format is one that has ExportTables.
func (r *ExportRequest) Tabular() bool { return r.GetFormat() == "parquet" || r.GetFormat() == "csv" }

// ChosenTables lists the tables of a Tabular export.
func (r *ExportRequest) ChosenTables() []string {
	return chosen(ExportTables, r.GetTables(), ExportTables)
}

// ChosenKinds lists the kinds of finding that the export holds.
func (r *ExportRequest) ChosenKinds() []string {
	if r.GetFormat() == "tagpack" || r.Tabular() && slices.Contains(r.ChosenTables(), "findings") {
		return chosen(RuleFindingKinds, r.GetKinds(), DefaultFindingKinds)
	}
	return nil
}

// Validate checks that the request's parts suit its format.
func (r *ExportRequest) Validate() error {
	err := cmp.Or(
		among("format", ExportFormats, r.GetFormat()), among("table", ExportTables, r.GetTables()...), among("kind of finding", RuleFindingKinds, r.GetKinds()...),
		within("from", r.GetFrom(), 0, MaxHeight), within("to", r.GetTo(), 0, MaxHeight), r.GetTrace().Validate())
	switch traced := r.GetFormat() == "graphml"; {
	case err != nil:
		return err
	case r.To != nil && r.GetTo() < r.GetFrom():
		return errors.New("to must not be below from")
	case len(r.GetTables()) > 0 && !r.Tabular():
		return errors.New("only parquet and csv have tables to choose")
	case len(r.GetKinds()) > 0 && r.ChosenKinds() == nil:
		return errors.New("kinds are for findings, and this export has none")
	case traced != (r.GetTrace() != nil):
		return errors.New("graphml needs a trace, and no other format takes one")
	case traced && (r.From != nil || r.To != nil || r.GetTrace().Ends != nil):
		return errors.New("graphml has the whole trace, and takes no from, to or ends; narrow it with the trace's limits")
	case (r.GetPiece() == "") != (r.GetRevision() == ""):
		return errors.New("give both a revision and a piece, or neither")
	}
	return nil
}
