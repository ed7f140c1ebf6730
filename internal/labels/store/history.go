package store

import (
	"context"
	"errors"
	"iter"
	"strconv"
)

// ErrNoVersion is a version that these labels never had.
var ErrNoVersion = errors.New("the labels have no such version")

// History gives a version's directory and each earlier one, newest first.
func (s *Store) History(ctx context.Context, v *Version) iter.Seq2[*Directory, error] {
	return func(yield func(*Directory, error) bool) {
		d := v.Directory
		for d.name != "" && yield(d, nil) && d.Previous != "" {
			var err error
			if d, _, err = s.read(ctx, d.Previous, false); err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

// At gives a version by its name or its number, and the current one for "".
func (s *Store) At(ctx context.Context, version string) (*Version, error) {
	current, err := s.Current(ctx)
	if err != nil || version == "" || version == current.Version() {
		return current, err
	}
	for d, err := range s.History(ctx, current) {
		if err != nil {
			return nil, err
		}
		if version == d.Version() || version == strconv.Itoa(d.Number) {
			return s.load(ctx, d.name)
		}
	}
	return nil, ErrNoVersion
}
