package linear

import "fmt"

// The kinds of model.
const (
	Logistic = "logistic"
	SVM      = "svm"
)

// Settings are described in docs/methods/learners.md.
type Settings struct {
	// C weighs the rows' summed loss against half the squared weights.
	C      float64 `json:"c"`
	Epochs int     `json:"epochs"`

	// Only an SVM has these.
	Landmarks int     `json:"landmarks,omitempty"`
	Gamma     float64 `json:"gamma,omitempty"` // 0 for 1 over the sum of the columns' variances
}

// Defaults are a kind's settings.
func Defaults(kind string) Settings {
	if kind == SVM {
		return Settings{C: 3, Epochs: 5, Landmarks: 256}
	}
	return Settings{C: 1, Epochs: 10}
}

// Validate names a setting that is out of range.
func (s Settings) Validate() error {
	switch {
	case !(s.C >= 1e-9 && s.C <= 1e9):
		return fmt.Errorf("c must be from 1e-9 to 1e9, not %v", s.C)
	case s.Epochs < 1 || s.Epochs > 10_000:
		return fmt.Errorf("epochs must be from 1 to 10000, not %d", s.Epochs)
	case s.Landmarks < 0 || s.Landmarks > 4096:
		return fmt.Errorf("landmarks must be from 1 to 4096, not %d", s.Landmarks)
	case !(s.Gamma >= 0 && s.Gamma <= 1e9):
		return fmt.Errorf("gamma must be from 0 to 1e9, not %v", s.Gamma)
	}
	return nil
}

// suit also refuses what a kind would ignore, or cannot work with.
func (s Settings) suit(kind string) error {
	switch {
	case kind != Logistic && kind != SVM:
		return fmt.Errorf("%q is no kind of linear model", kind)
	case kind == SVM && s.Landmarks == 0:
		return fmt.Errorf("an %s needs at least 1 landmark", kind)
	case kind == Logistic && (s.Landmarks != 0 || s.Gamma != 0):
		return fmt.Errorf("a %s model has no landmarks or gamma", kind)
	}
	return s.Validate()
}
