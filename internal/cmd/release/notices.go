package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesHead = `Assay's binary contains the following work of others, unchanged and under its own terms.
The source of a Go module is at its path, and "go mod download PATH@VERSION" fetches it.
`

var (
	noticeName = regexp.MustCompile(`(?i)(^|[.\-_])(licen[sc]es?|unlicense|copying|copyright|notices?|patents)($|[.\-_])`)
	sourceName = regexp.MustCompile(`\.(go|s|c|h|sh|py|ya?ml)$`)
)

// remarks stand before the notices. Each is about a module whose own files leave its terms open.
var remarks = map[string]string{
	"github.com/golang/freetype": "is used under the FreeType License: Assay is based in part on the work of the FreeType Team.",
	"github.com/cactus/go-statsd-client/statsd": "is copyright 2012-2016 Eli Janssen, under the MIT licence that is given for " +
		"github.com/cactus/go-statsd-client/v5.",
	"github.com/nexus-rpc/nexus-proto-annotations": "is published without a licence file. Temporal's API imports it.",
}

// linked is what `go list` says of a package.
type linked struct {
	Dir        string
	EmbedFiles []string
	Module     *struct {
		Path, Version, Dir string
		Main               bool
	}
}

// thirdPartyNotices gathers the licences of all that a platform's binary is built from.
func thirdPartyNotices(platform string) ([]byte, error) {
	root, err := output(goFor(platform, "env", "GOROOT", "GOVERSION"))
	if err != nil {
		return nil, err
	}
	list, err := output(goFor(platform, "list", "-deps", "-json=Dir,EmbedFiles,Module", program))
	if err != nil {
		return nil, err
	}
	var packages []linked
	for d := json.NewDecoder(bytes.NewReader(list)); d.More(); {
		var p linked
		if err := d.Decode(&p); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	goRoot, goVersion, _ := strings.Cut(strings.TrimSpace(string(root)), "\n")
	paths, err := noticePaths(packages)
	if err != nil {
		return nil, err
	}
	paths[goVersion+", the runtime and standard library: LICENSE"] = filepath.Join(goRoot, "LICENSE")
	notices := []byte(noticesHead)
	for _, module := range slices.Sorted(maps.Keys(remarks)) {
		notices = fmt.Appendf(notices, "\n%s %s\n", module, remarks[module])
	}
	for _, title := range slices.Sorted(maps.Keys(paths)) {
		text, err := os.ReadFile(paths[title])
		if err != nil {
			return nil, err
		}
		notices = fmt.Appendf(notices, "\n%s\n%s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 80), title, bytes.TrimSpace(text))
	}
	return notices, nil
}

// noticePaths maps a title to each notice that is embedded in a package, or lies
// between it and its module's root. It refuses a module that has none, and no remark.
func noticePaths(packages []linked) (map[string]string, error) {
	paths := map[string]string{}
	for _, p := range packages {
		m := p.Module
		if m == nil {
			continue
		}
		candidates := slices.Clone(p.EmbedFiles)
		for up := "."; !m.Main && strings.HasPrefix(filepath.Join(p.Dir, up), m.Dir); up = filepath.Join(up, "..") {
			entries, err := os.ReadDir(filepath.Join(p.Dir, up))
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				candidates = append(candidates, filepath.Join(up, entry.Name()))
			}
		}
		found := m.Main || remarks[m.Path] != ""
		for _, name := range candidates {
			if !noticeName.MatchString(filepath.Base(name)) {
				continue
			}
			// Some modules have a folder of licences.
			err := filepath.WalkDir(filepath.Join(p.Dir, name), func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() && !sourceName.MatchString(path) {
					found = true
					paths[strings.TrimSpace(m.Path+" "+m.Version)+": "+filepath.ToSlash(path[len(m.Dir)+1:])] = path
				}
				return err
			})
			if err != nil {
				return nil, err
			}
		}
		if !found {
			return nil, fmt.Errorf("%s %s has no licence file; find its terms, and add them to the remarks in notices.go", m.Path, m.Version)
		}
	}
	return paths, nil
}
