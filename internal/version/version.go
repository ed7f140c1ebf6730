// Package version says which Assay this is.
package version

import (
	"cmp"
	"regexp"
	"runtime/debug"
)

// The linker sets these for a release or an image, whose build may not see the repository.
var release, commit string

// String is a release's tag, or else the pseudo-version that Go gave the commit.
func String() string { return cmp.Or(release, build().Main.Version, "(devel)") }

// Commit is the hash of the commit that was built, or its first 12 digits. It is
// empty after `go install` of a tag, for which Go records none.
func Commit() string { return cmp.Or(commit, commitOf(build())) }

func build() *debug.BuildInfo {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info
	}
	return new(debug.BuildInfo)
}

var pseudoVersion = regexp.MustCompile(`[-.]\d{14}-([0-9a-f]{12})$`)

func commitOf(info *debug.BuildInfo) string {
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			return setting.Value
		}
	}
	if parts := pseudoVersion.FindStringSubmatch(info.Main.Version); parts != nil {
		return parts[1]
	}
	return ""
}
