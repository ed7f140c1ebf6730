// Package settings gathers the thresholds that shape a graph. They are stored
// in its manifest, and changing one takes a rescan.
package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/assay-btc/assay/services/detector/coinjoin"
	"github.com/assay-btc/assay/services/detector/mixer"
	"github.com/assay-btc/assay/services/grapher/owners"
)

// Settings is every rule's settings.
type Settings struct {
	Mixer    mixer.Settings    `json:"mixer"`
	CoinJoin coinjoin.Settings `json:"coinjoin"`
	Entities owners.Settings   `json:"entities"`
}

// Parse reads stored settings. Nil gives the defaults.
func Parse(stored json.RawMessage) (Settings, error) {
	s := Settings{Mixer: mixer.Defaults(), CoinJoin: coinjoin.Defaults()}
	if stored == nil {
		return s, nil
	}
	return s, decode(&s, stored)
}

func decode(s any, text []byte) error {
	d := json.NewDecoder(bytes.NewReader(text))
	d.DisallowUnknownFields()
	return d.Decode(s)
}

// Change applies values by dotted name, such as mixer.min_length, to stored
// settings, and returns what to store.
func Change(stored json.RawMessage, changes map[string]string) (json.RawMessage, error) {
	s, err := Parse(stored)
	if err != nil {
		return nil, err
	}
	if err := Apply(&s, changes, "`assay status --json` lists the settings"); err != nil {
		return nil, err
	}
	if s.Entities.SharedAbove < 0 {
		err = errors.New("entities: shared_above must not be negative")
	}
	if err = errors.Join(err, s.Mixer.Validate(), s.CoinJoin.Validate()); err != nil {
		return nil, err
	}
	return json.Marshal(s)
}

// Apply sets fields of the struct that s points to, by their dotted JSON names.
func Apply(s any, changes map[string]string, hint string) error {
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		var value any = changes[name]
		if text := strings.TrimPrefix(changes[name], "+"); json.Valid([]byte(text)) && text != "null" {
			value = json.RawMessage(text)
		}
		for _, key := range slices.Backward(strings.Split(name, ".")) {
			value = map[string]any{key: value}
		}
		text, err := json.Marshal(value)
		if err != nil || decode(s, text) != nil {
			return fmt.Errorf("%q is no setting, or %q is no value for it; %s", name, changes[name], hint)
		}
	}
	return nil
}

// Names lists the fields of a flat struct of settings.
func Names(s any) []string {
	var fields map[string]any
	text, _ := json.Marshal(s) // settings are numbers and texts
	_ = json.Unmarshal(text, &fields)
	return slices.Sorted(maps.Keys(fields))
}

// Struct shows settings as they are stored.
func Struct(settings any) (*structpb.Struct, error) {
	text, err := json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	s := new(structpb.Struct)
	return s, s.UnmarshalJSON(text)
}
