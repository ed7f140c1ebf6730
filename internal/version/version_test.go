package version

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheCommitIsFoundWhereverGoRecordsIt(t *testing.T) {
	t.Parallel()
	for version, want := range map[string]string{
		"v0.1.0": "", "v0.1.0-rc.1": "", "(devel)": "",
		"v0.0.0-20270102150405-5b3d2600aa11":   "5b3d2600aa11",
		"v0.1.1-0.20270102150405-5b3d2600aa11": "5b3d2600aa11",
	} {
		info := &debug.BuildInfo{Main: debug.Module{Version: version}}
		assert.Equal(t, want, commitOf(info), version)
		info.Settings = []debug.BuildSetting{{Key: "vcs", Value: "git"}, {Key: "vcs.revision", Value: "whole"}}
		assert.Equal(t, "whole", commitOf(info), version)
	}
}
