package nets

import (
	"errors"
	"fmt"
	"slices"
)

// The kinds of network.
const (
	GCN         = "gcn"
	GAT         = "gat"
	MLP         = "mlp"
	CNN         = "cnn"
	Autoencoder = "autoencoder"
	LSTMTC      = "lstm-tc"
)

// Limits on the settings.
const (
	maxEpochs = 1_000_000
	maxLayers = 16
	maxWidth  = 4096
)

// Settings are a network's shape and how it is fitted.
type Settings struct {
	Epochs       int     `json:"epochs"`
	LearningRate float64 `json:"learning_rate"`
	// Hidden is the widths of the hidden layers. A CNN's first is its number of filters.
	Hidden      []int   `json:"hidden"`
	Dropout     float64 `json:"dropout"`
	WeightDecay float64 `json:"weight_decay"`
	// Batch is the rows in one step, or 0 for all. Graph networks always take all.
	Batch int `json:"batch"`
}

// Defaults gives a kind's settings, or invalid ones for an unknown kind.
func Defaults(kind string) Settings {
	s := architectures[kind].defaults
	s.Hidden = slices.Clone(s.Hidden)
	return s
}

// Validate checks what holds for every kind. Training checks that Hidden suits its kind.
func (s Settings) Validate() error {
	switch {
	case s.Epochs < 1 || s.Epochs > maxEpochs:
		return fmt.Errorf("epochs must be from 1 to %d", maxEpochs)
	case !(s.LearningRate > 0 && s.LearningRate <= 1):
		return errors.New("learning_rate must be above 0 and at most 1")
	case len(s.Hidden) < 1 || len(s.Hidden) > maxLayers || slices.Min(s.Hidden) < 1 || slices.Max(s.Hidden) > maxWidth:
		return fmt.Errorf("hidden must list 1 to %d widths, each from 1 to %d", maxLayers, maxWidth)
	case !(s.Dropout >= 0 && s.Dropout <= 0.99):
		return errors.New("dropout must be from 0 to 0.99")
	case !(s.WeightDecay >= 0 && s.WeightDecay <= 1):
		return errors.New("weight_decay must be from 0 to 1")
	case s.Batch < 0:
		return errors.New("batch must be a number of rows, or 0 for all")
	}
	return nil
}

// Suit is Validate, and what a kind asks beyond that of any rows.
func (s Settings) Suit(kind string) error {
	err := s.Validate()
	if check := architectures[kind].check; err == nil && check != nil {
		return check(s)
	}
	return err
}
