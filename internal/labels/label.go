// Package labels says who is behind an address, a transaction or a coinbase
// tag, and on whose word. Labels come in named lists, and name their subjects
// by value, never by position, so they outlive any graph.
//
// Package labelfile reads them from users' files, and package store keeps them.
package labels

import (
	"cmp"
	"slices"
)

// Label is one list's claim about a subject.
type Label struct {
	Label string
	// Source is the list's name.
	Source   string
	Category Category
	// Confidence is from 0 to 100.
	Confidence int
	// WholeEntity says that the claim covers every address with the same owner.
	WholeEntity bool
	// Origin is where the list's maker has it from, often a URL.
	Origin string
	// Actor is the list's id for the owner.
	Actor string
	// Via is set in Placed.ByEntity: an address of the entity that bears the label.
	Via string
}

// Tag is a label on a subject.
type Tag struct {
	Subject Subject
	Label
}

// Sort puts illicit labels first, then the more confident. Only equal labels tie.
func Sort(labels []Label) {
	slices.SortFunc(labels, func(a, b Label) int {
		return cmp.Or(trueFirst(a.Category.Illicit(), b.Category.Illicit()), b.Confidence-a.Confidence,
			cmp.Compare(a.Source, b.Source), cmp.Compare(a.Label, b.Label), cmp.Compare(a.Category, b.Category),
			cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Via, b.Via), cmp.Compare(a.Actor, b.Actor), trueFirst(a.WholeEntity, b.WholeEntity))
	})
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// Conflict says whether the labels of one subject disagree on its category or
// on its actor. Sanctions agree with any other illicit category, and a training
// class with any category on its side. Names are not compared: lists spell one
// owner in many ways.
func Conflict(labels []Label) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	var first Label
	sanctioned := false
	for _, l := range labels {
		if class := l.Category; class.Training() {
			if slices.ContainsFunc(labels, func(o Label) bool { return o.Category != "" && o.Category.TrainsIllicit() != class.TrainsIllicit() }) {
				return true
			}
			l.Category = ""
		}
		if l.Category == Sanctions {
			sanctioned, l.Category = true, ""
		}
		if differ(string(first.Category), string(l.Category)) || differ(first.Actor, l.Actor) {
			return true
		}
		first.Category, first.Actor = cmp.Or(first.Category, l.Category), cmp.Or(first.Actor, l.Actor)
	}
	return sanctioned && first.Category != "" && !first.Category.Illicit()
}
