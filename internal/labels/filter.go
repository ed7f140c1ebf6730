package labels

import "iter"

// Filter picks tags. The zero value picks all.
type Filter struct {
	Source   string
	Category Category
	Subjects []Subject
	// Conflicts picks every label of those picked subjects whose labels disagree.
	Conflicts bool
}

// Select gives the tags that pass a filter, in an order that depends only on
// the filter and the version.
func (l *Lists) Select(f Filter) iter.Seq[Tag] {
	return func(yield func(Tag) bool) {
		tags := l.All()
		if len(f.Subjects) > 0 {
			tags = l.tagsOf(f.Subjects...)
		}
		shown := map[Subject]bool{}
		for t := range tags {
			switch {
			case f.Source != "" && t.Source != f.Source, f.Category != "" && t.Category != f.Category:
			case !f.Conflicts:
				if !yield(t) {
					return
				}
			case !shown[t.Subject] && Conflict(l.About(t.Subject)):
				shown[t.Subject] = true
				for t := range l.tagsOf(t.Subject) {
					if !yield(t) {
						return
					}
				}
			}
		}
	}
}

func (l *Lists) tagsOf(subjects ...Subject) iter.Seq[Tag] {
	return func(yield func(Tag) bool) {
		for _, subject := range subjects {
			for _, label := range l.About(subject) {
				if !yield(Tag{subject, label}) {
					return
				}
			}
		}
	}
}
