// Package nonces is a study.
package nonces

import (
	"context"
	"errors"

	"github.com/assay-btc/assay/services/trainer/study"
)

// Settings is the study's.
type Settings struct{}

// Validate checks them.
func (Settings) Validate() error { return nil }

// Kind runs the study.
var Kind = study.KindOf(func() Settings { return Settings{} }, func(context.Context, *study.Work, Settings) error { return errors.ErrUnsupported })
