package outliers

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-btc/assay/services/trainer/study"
)

// Settings is the study's.
type Settings struct {
	// Method and K choose the clustering that ranks.
	Method string `json:"method"`
	K      int    `json:"k"`
	// Variance is the share that the clustered components hold.
	Variance float64 `json:"variance"`
	// Sample is the payments to fit on, of which CURE and the linkages take TreeSample.
	Sample     int `json:"sample"`
	TreeSample int `json:"tree_sample"`
	// Top is the outliers to keep, of which PerEntity may owe their place to one entity.
	Top       int `json:"top"`
	PerEntity int `json:"per_entity"`
	// MemoryMiB is what it may use, or if 0 half of the machine's.
	MemoryMiB int `json:"memory_mib"`
}

// maxTop keeps a stored study within one message.
const maxTop = 500

func defaults() Settings {
	return Settings{Method: "kmeans", K: 8, Variance: 0.95, Sample: 20_000, TreeSample: 2000, Top: 100, PerEntity: 3}
}

// Validate checks them.
func (s Settings) Validate() error {
	var problems []error
	if !slices.Contains(methods, s.Method) {
		problems = append(problems, fmt.Errorf("method must be one of %s", strings.Join(methods, ", ")))
	}
	if held := s.Variance > 0 && s.Variance <= 1; !held {
		problems = append(problems, errors.New("variance must be above 0 and at most 1"))
	}
	return errors.Join(append(problems,
		study.Within("k", s.K, 1, 64), study.Within("sample", s.Sample, fewest, 500_000), study.Within("tree_sample", s.TreeSample, fewest, 5000),
		study.Within("top", s.Top, 1, maxTop), study.Within("per_entity", s.PerEntity, 1, maxTop), study.Within("memory_mib", s.MemoryMiB, 0, 1<<30))...)
}
