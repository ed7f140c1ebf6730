package elliptic

import "fmt"

// Width is the number of columns after the id: the step, 93 that describe the
// transaction and 72 that describe its neighbours.
const Width = 1 + Local + 72

// Local is the number of columns that describe the transaction itself.
const Local = 93

// Scale says how a quantity became a column: less its mean, over its deviation.
type Scale struct {
	Name string
	// Column counts from 0 at the step.
	Column          int
	Deviation, Mean float64
}

// The quantities whose columns are known, as indexes into Scales.
const (
	OutputTotal = iota
	Fee
	Inputs
	Outputs
	DistinctInputs
	DistinctOutputs
	quantities
)

// Scales are those of the whole data set. Amounts are in satoshis.
var Scales = [quantities]Scale{
	OutputTotal:     {"output_total", 1, 15853961614.9796, 2742460603.92287},
	Fee:             {"fee", 2, 386323.710952989, 81341.4537626213},
	Inputs:          {"inputs", 4, 13.3266685112665, 2.62544842444139},
	Outputs:         {"outputs", 5, 50.3777694891647, 4.21030186142152},
	DistinctInputs:  {"distinct_inputs", 6, 11.9243179897452, 2.34747189219164},
	DistinctOutputs: {"distinct_outputs", 14, 49.3957564403755, 4.121809499973},
}

// StepSeconds is the time from one step to the next.
const StepSeconds = 1155672.19512195

// StepTime is the Unix time of a step, roughly.
func StepTime(step int32) int64 { return int64(StepSeconds*float64(step) + 1450468509.80488) }

func columnNames() []string {
	names := []string{"step"}
	for i := 1; i < Width; i++ {
		if i <= Local {
			names = append(names, fmt.Sprint("local_", i))
		} else {
			names = append(names, fmt.Sprint("aggregate_", i-Local))
		}
	}
	for _, s := range Scales {
		names[s.Column] = s.Name
	}
	return names
}
