//go:build linux

package main

import (
	"errors"
	"fmt"
	"os/exec"
)

// pythonSuites have the modules that each imports.
var pythonSuites = []struct {
	name    string
	run     func(*lab) error
	modules string
}{
	{"trees", benchTrees, "lightgbm, sklearn"},
	{"networks", benchNetworks, "torch_geometric, safetensors"},
	{"lstm", benchLSTM, "torch, safetensors"},
	{"treeshap", benchTreeSHAP, "shap"},
	{"gnnshap", benchGNNShap, "torch_geometric, safetensors"},
	{"measures", benchMeasures, "igraph, networkit"},
	{"kmeans", benchKMeans, "sklearn"},
}

// benchAll is the command with no suite named. A part that fails does not stop the rest.
func benchAll(l *lab) error {
	failed := errors.Join(benchFeatures(l), benchGrowth(l))
	l.sizes = []int64{l.large()}
	if l.iterate == "" {
		l.skip("bitcoin-iterate", "-iterate does not name its binary")
	} else {
		failed = errors.Join(failed, benchIterate(l))
	}
	for _, suite := range pythonSuites {
		if exec.Command(l.interpreter, "-c", "import "+suite.modules).Run() != nil {
			l.skip(suite.name, fmt.Sprintf("%s cannot import %s; see -python", l.interpreter, suite.modules))
		} else {
			failed = errors.Join(failed, suite.run(l))
		}
	}
	return failed
}
