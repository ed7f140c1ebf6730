package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/labels"
)

// Edit gives a list's next tags from its present ones, which it must not change.
// It is called again if another writer comes between.
type Edit func(old []labels.Tag) ([]labels.Tag, error)

// maxParts bounds how many objects a version reads, however many imports made it.
const maxParts = 8

var errUnchanged = errors.New("unchanged")

// Change edits lists, all or none, and gives the resulting version. If no list
// comes out different, it writes nothing and returns no changes.
func (s *Store) Change(ctx context.Context, action string, edits map[string]Edit) (v *Version, changes []Change, err error) {
	var name string
	err = catalog.Swap(ctx, s.kv, headKey, func(head []byte) ([]byte, error) {
		name, changes = string(head), nil
		old, err := s.cached(ctx, name)
		if err != nil {
			return nil, err
		}
		d, tags, err := old.next(action, edits)
		if err != nil {
			return nil, err
		}
		line, err := json.Marshal(d)
		if err != nil {
			return nil, err
		}
		object := labels.AppendTable(append(line, '\n'), tags)
		name, changes = fmt.Sprintf("%x", sha256.Sum256(object)), d.Changes
		_, err = s.objects.PutBytes(ctx, name, object)
		return []byte(name), err
	})
	if err != nil && !errors.Is(err, errUnchanged) {
		return nil, nil, err
	}
	v, err = s.cached(ctx, name)
	return v, changes, err
}

// next gives the directory and the tags of the object that follows v.
func (v *Version) next(action string, edits map[string]Edit) (d *Directory, tags []labels.Tag, err error) {
	d = &Directory{Format: Format, Number: v.Number + 1, Previous: v.name, Time: time.Now().Unix(), Lists: map[string]List{}}
	maps.Copy(d.Lists, v.Lists)
	moved, old := v.crowding(), map[string][]labels.Tag{}
	for t := range v.Tags.All() {
		if edits[t.Source] != nil || moved[t.Source] {
			old[t.Source] = append(old[t.Source], t)
		}
	}
	for _, source := range slices.Sorted(maps.Keys(edits)) {
		next, err := edits[source](old[source])
		if err != nil {
			return nil, nil, err
		}
		added, removed := labels.Difference(old[source], next)
		if added+removed == 0 {
			continue
		}
		d.Changes = append(d.Changes, Change{source, action, added, removed})
		tags, d.Lists[source] = append(tags, next...), List{Summary: labels.Summarize(next), Updated: d.Time}
		if delete(moved, source); len(next) == 0 {
			delete(d.Lists, source)
		}
	}
	if len(d.Changes) == 0 {
		return nil, nil, errUnchanged
	}
	for _, source := range slices.Sorted(maps.Keys(moved)) {
		list := d.Lists[source]
		list.Object = ""
		tags, d.Lists[source] = append(tags, old[source]...), list
	}
	return d, tags, nil
}

// crowding names the lists that the next object takes over: when there are too
// many parts, those of the smaller half.
func (v *Version) crowding() map[string]bool {
	moved := map[string]bool{}
	if len(v.Tags.Parts) < maxParts {
		return moved
	}
	size := func(p labels.Part) (n int64) {
		for _, list := range p.Lists {
			n += list.Labels
		}
		return n
	}
	bySize := slices.SortedFunc(slices.Values(v.Tags.Parts), func(a, b labels.Part) int { return cmp.Compare(size(a), size(b)) })
	for _, p := range bySize[:maxParts/2] {
		for source := range p.Lists {
			moved[source] = true
		}
	}
	return moved
}
