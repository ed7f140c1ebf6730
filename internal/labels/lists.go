package labels

import (
	"iter"
	"maps"
	"slices"
)

// Lists is the labels of one version, for every network. The zero value has none.
type Lists struct {
	// Version changes with every change, and is "" if there never were labels.
	Version string
	Parts   []Part
}

// Part is a table, and those of its lists that nothing has since replaced.
type Part struct {
	Table *Table
	Lists map[string]Summary
}

// Summary counts one list.
type Summary struct {
	Labels     int64              `json:"labels"`
	Categories map[Category]int64 `json:"categories,omitempty"`
	// IllicitScopes has the scope byte of each subject with an illicit label.
	IllicitScopes []byte `json:"illicit_scopes,omitempty"`
}

// Summarize counts a list's tags.
func Summarize(tags []Tag) Summary {
	s := Summary{Labels: int64(len(tags)), Categories: map[Category]int64{}}
	var illicit [256]bool
	for _, t := range tags {
		s.Categories[t.Category]++
		if scope := t.Subject[0]; !illicit[scope] && t.Category.Illicit() {
			illicit[scope], s.IllicitScopes = true, append(s.IllicitScopes, scope)
		}
	}
	return s
}

// All gives every tag, in an order that depends only on the version.
func (l *Lists) All() iter.Seq[Tag] { return l.between("", "\xff") }

func (l *Lists) inScope(scope byte) iter.Seq[Tag] {
	return l.between(Subject([]byte{scope}), Subject([]byte{scope + 1}))
}

func (l *Lists) between(from, to Subject) iter.Seq[Tag] {
	return func(yield func(Tag) bool) {
		for _, p := range l.Parts {
			for t := range p.Table.between(from, to) {
				if _, current := p.Lists[t.Source]; current && !yield(t) {
					return
				}
			}
		}
	}
}

// About gives a subject's labels, in the order of Sort.
func (l *Lists) About(subject Subject) (labels []Label) {
	for t := range l.between(subject, subject+"\x00") {
		labels = append(labels, t.Label)
	}
	Sort(labels)
	return labels
}

// Without hides one list.
func (l *Lists) Without(source string) *Lists {
	for i, p := range l.Parts {
		if _, has := p.Lists[source]; has {
			parts := slices.Clone(l.Parts)
			parts[i].Lists = maps.Clone(p.Lists)
			delete(parts[i].Lists, source)
			return &Lists{l.Version, parts}
		}
	}
	return l
}
