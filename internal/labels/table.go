package labels

import (
	"encoding/binary"
	"errors"
	"iter"
	"slices"
	"sort"
	"strings"
)

// Table is tags in the form that is stored. It is searched where it lies, so
// opening one decodes nothing. Numbers are 32 bits, little-endian.
//
//	table   two sequences: the labels, then the rows in order
//	label   a sequence: label, source, category, origin, actor, and two bytes for confidence and whole-entity
//	row     a subject, then the number of its label
//	sequence   a count, the end of each item, the items
type Table struct{ labels, rows sequence }

type sequence string

func number(s string) int { return int(s[0]) | int(s[1])<<8 | int(s[2])<<16 | int(s[3])<<24 }

func (s sequence) len() int { return number(string(s)) }

// start is where item i begins, or for i = len, where the sequence ends.
func (s sequence) start(i int) int {
	at := 4 + 4*s.len()
	if i > 0 {
		at += number(string(s[4*i:]))
	}
	return at
}

func (s sequence) at(i int) string { return string(s[s.start(i):s.start(i+1)]) }

func appendSequence(dst []byte, items ...string) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, uint32(len(items)))
	end := 0
	for _, item := range items {
		end += len(item)
		dst = binary.LittleEndian.AppendUint32(dst, uint32(end))
	}
	dst = slices.Grow(dst, end)
	for _, item := range items {
		dst = append(dst, item...)
	}
	return dst
}

// AppendTable encodes tags, none of which is repeated.
func AppendTable(dst []byte, tags []Tag) []byte {
	numbers := map[Label]uint32{}
	var labels []string
	rows := make([]string, len(tags))
	for i, t := range tags {
		n, known := numbers[t.Label]
		if !known {
			flags := []byte{byte(t.Confidence), 0}
			if t.WholeEntity {
				flags[1] = 1
			}
			n = uint32(len(labels))
			numbers[t.Label] = n
			labels = append(labels, string(appendSequence(nil, t.Label.Label, t.Source, string(t.Category), t.Origin, t.Actor, string(flags))))
		}
		rows[i] = string(binary.LittleEndian.AppendUint32([]byte(t.Subject), n))
	}
	slices.SortStableFunc(rows, func(a, b string) int { return strings.Compare(a[:len(a)-4], b[:len(b)-4]) })
	return appendSequence(appendSequence(dst, labels...), rows...)
}

// OpenTable takes what AppendTable wrote, whose checksum the caller has checked.
func OpenTable(data string) (*Table, error) {
	var t Table
	for _, s := range []*sequence{&t.labels, &t.rows} {
		*s = sequence(data)
		if len(data) < 4 || len(data) < s.start(0) || len(data) < s.start(s.len()) {
			return nil, errors.New("the table of labels is cut short")
		}
		data = data[s.start(s.len()):]
	}
	return &t, nil
}

func (t *Table) subject(i int) Subject {
	row := t.rows.at(i)
	return Subject(row[:len(row)-4])
}

func (t *Table) labelOf(i int) int {
	row := t.rows.at(i)
	return number(row[len(row)-4:])
}

func (t *Table) label(n int) Label {
	l := sequence(t.labels.at(n))
	flags := l.at(5)
	return Label{
		Label: l.at(0), Source: l.at(1), Category: Category(l.at(2)), Origin: l.at(3), Actor: l.at(4),
		Confidence: int(flags[0]), WholeEntity: flags[1] == 1,
	}
}

func (t *Table) tag(i int) Tag { return Tag{t.subject(i), t.label(t.labelOf(i))} }

// between gives the tags whose subjects are at least from and below to.
func (t *Table) between(from, to Subject) iter.Seq[Tag] {
	return func(yield func(Tag) bool) {
		n := t.rows.len()
		for i := sort.Search(n, func(i int) bool { return t.subject(i) >= from }); i < n && t.subject(i) < to; i++ {
			if !yield(t.tag(i)) {
				return
			}
		}
	}
}
