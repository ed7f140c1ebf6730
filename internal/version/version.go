// Package version says which Assay this is.
package version

import (
	"cmp"
	"runtime/debug"
)

// release is set by the linker where the build cannot see the repository.
var release string

// String is a release's tag, or else the pseudo-version that Go gave the commit.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(release, info.Main.Version, "(devel)")
	}
	return cmp.Or(release, "(devel)")
}
