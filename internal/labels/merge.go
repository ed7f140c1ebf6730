package labels

// Distinct drops repeated tags, in place.
func Distinct(tags []Tag) []Tag {
	seen := make(map[Tag]struct{}, len(tags))
	kept := tags[:0]
	for _, t := range tags {
		if seen[t] = struct{}{}; len(seen) > len(kept) {
			kept = append(kept, t)
		}
	}
	return kept
}

// Merge adds tags to a list. Where a subject has the same label in both, the
// new tag takes the old one's place, but a category is never lost: an old tag
// with another category stays, and a new one with none is left out.
func Merge(old, added []Tag) []Tag {
	if len(old) == 0 {
		return added
	}
	type claim struct {
		subject Subject
		label   string
	}
	type filed struct {
		claim
		category Category
	}
	given, claimed := map[filed]bool{}, map[claim]bool{}
	for _, t := range added {
		c := claim{t.Subject, t.Label.Label}
		given[filed{c, t.Category}], claimed[c] = true, true
	}
	var merged []Tag
	known := map[claim]bool{}
	for _, t := range old {
		if c := (claim{t.Subject, t.Label.Label}); !claimed[c] || t.Category != "" && !given[filed{c, t.Category}] {
			merged, known[c] = append(merged, t), true
		}
	}
	for _, t := range added {
		if c := (claim{t.Subject, t.Label.Label}); t.Category != "" || !known[c] {
			merged = append(merged, t)
		}
	}
	return merged
}

// Difference counts the tags that only next has, and those that only old has.
// Neither repeats a tag.
func Difference(old, next []Tag) (added, removed int64) {
	had := make(map[Tag]struct{}, len(old))
	for _, t := range old {
		had[t] = struct{}{}
	}
	for _, t := range next {
		if _, ok := had[t]; !ok {
			added++
		}
	}
	return added, int64(len(old)-len(next)) + added
}
