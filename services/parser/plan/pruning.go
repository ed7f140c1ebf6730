package plan

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/assay-btc/assay/services/parser/source"
	"github.com/assay-btc/assay/services/parser/source/node"
)

// prunes matches a non-zero prune option in Core's bitcoin.conf or settings.json.
var prunes = regexp.MustCompile(`(?m)^\s*(\w+\.)?prune\s*=\s*0*[1-9]|"prune"\s*:\s*"?0*[1-9]`)

// pruning warns of a source whose node deletes old blocks.
func pruning(survey *source.Plan) string {
	pruned := survey.Pruned
	// The options are beside blocks/, or one folder further up on a test network.
	for _, file := range []string{"../bitcoin.conf", "../settings.json", "../../bitcoin.conf"} {
		if !node.Is(survey.Dir) {
			text, _ := os.ReadFile(filepath.Join(survey.Dir, file))
			pruned = pruned || prunes.Match(text)
		}
	}
	if !pruned {
		return ""
	}
	return "this source may be pruned, and a lost shard can be replayed only while its blocks exist; keep a backup with `assay backup DIR --shards`"
}
