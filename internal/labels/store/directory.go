package store

import (
	"fmt"

	"github.com/assay-btc/assay/internal/labels"
)

// Directory says what the labels were after one change.
type Directory struct {
	Format int `json:"format"`
	// Number counts the changes, from 1.
	Number int `json:"number"`
	// Previous names the object before this one.
	Previous string          `json:"previous,omitempty"`
	Time     int64           `json:"time"`
	Changes  []Change        `json:"changes"`
	Lists    map[string]List `json:"lists"`

	name string
}

// List is where a list's labels are.
type List struct {
	labels.Summary
	// Object is stored as "" in the object that it would name.
	Object string `json:"object,omitempty"`
	// Updated is when the list last changed, in Unix seconds.
	Updated int64 `json:"updated"`
}

// Change is what happened to one list.
type Change struct {
	Source  string `json:"source"`
	Action  string `json:"action"`
	Added   int64  `json:"added"`
	Removed int64  `json:"removed"`
}

// Version is the short name that users see.
func (d *Directory) Version() string {
	if d.name == "" {
		return ""
	}
	return fmt.Sprintf("%d-%.12s", d.Number, d.name)
}
