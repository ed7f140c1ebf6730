// Package docs_test checks that the manual's links, and the source's mentions of it, lead somewhere.
package docs_test

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	sourceEndings = []string{".md", ".go", ".proto", ".py", ".yaml", ".json", ".html", ".js", ".sh"}
	notOurs       = []string{".git", "bin", "node_modules", "vendor"}

	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	link        = regexp.MustCompile(`\]\(([^):\s]+)\)`) // With no colon, so no URL.
	mention     = regexp.MustCompile(`docs/[\w/-]+\.md(#[\w-]+)?`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\d _-]`)
)

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	t.Parallel()
	assert.Empty(t, brokenLinks(t, os.DirFS("..")))
}

func TestBrokenLinksAreFound(t *testing.T) {
	t.Parallel()
	repository := fstest.MapFS{
		"docs/a.md":   {Data: []byte("# A `trace`, and more\n```\n# comment\n```\n[ok](b/b.md) [ok](https://example.com) [no](#comment)")},
		"docs/b/b.md": {Data: []byte("[ok](../a.md#a-trace-and-more) [no](a.md)")},
		"main.go":     {Data: []byte("// See docs/a.md, docs/gone.md and docs/a.md#gone.")},
	}
	assert.Equal(t, []string{
		"docs/a.md names docs/a.md#comment",
		"docs/b/b.md names docs/b/a.md",
		"main.go names docs/gone.md",
		"main.go names docs/a.md#gone",
	}, brokenLinks(t, repository))
}

func brokenLinks(t *testing.T, repository fs.FS) []string {
	t.Helper()
	var broken []string
	require.NoError(t, fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(notOurs, entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || !slices.Contains(sourceEndings, path.Ext(name)) || name == "docs/links_test.go":
			return nil
		}
		text, err := fs.ReadFile(repository, name)
		for _, target := range targets(name, string(text)) {
			if !exists(repository, target) {
				broken = append(broken, fmt.Sprintf("%s names %s", name, target))
			}
		}
		return err
	}))
	return broken
}

// targets gives what a file points to, as paths from the repository's root.
func targets(name, text string) []string {
	if path.Ext(name) != ".md" {
		return mention.FindAllString(text, -1)
	}
	var found []string
	for _, match := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
		if target := match[1]; target[0] == '#' {
			found = append(found, name+target)
		} else {
			found = append(found, path.Join(path.Dir(name), target))
		}
	}
	return found
}

// exists spells a heading's anchor as GitHub does.
func exists(repository fs.FS, target string) bool {
	name, anchor, anchored := strings.Cut(target, "#")
	if !anchored {
		_, err := fs.Stat(repository, name)
		return err == nil
	}
	page, err := fs.ReadFile(repository, name)
	headings := heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(string(page), ""), -1)
	return err == nil && slices.ContainsFunc(headings, func(match []string) bool {
		return anchor == strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
	})
}
