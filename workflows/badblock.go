package workflows

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/words"
	"github.com/assay-btc/assay/services/parser"
	"github.com/assay-btc/assay/services/parser/source/node"
)

// locate adds to a bad block's failure its file, the blocks that it strands, and
// a window that leaves it out, if there is one.
func (w *stageWatch) locate(ctx context.Context, f *catalog.Failure) error {
	inputs, err := w.Catalog.Inputs(ctx, w.build.ID)
	above := 0
	for _, input := range inputs {
		blocks, err := parser.Blocks(input)
		if err != nil {
			return err
		}
		for _, at := range blocks {
			if at.Height > *f.Height {
				above++
			} else if at.Height == *f.Height && !strings.Contains(f.Error, at.File) {
				f.Error = fmt.Sprintf("%s at offset %d: %s", filepath.Join(w.build.Dir, at.File), at.Offset, f.Error)
			}
		}
	}
	if above > 0 {
		f.Error += "; this strands " + words.Counted(above, "later block")
	}
	if node.Is(w.build.Dir) {
		f.Error += ". Repair the node and scan again"
	} else {
		f.Error += ". Restore the file and scan again"
	}
	switch {
	case w.build.Kind != build.Scan:
	case *f.Height > w.build.From() || !w.build.Base.Empty():
		f.Error += fmt.Sprintf(", or stop below it with --to %d", *f.Height-1)
	case above > 0:
		f.Error += fmt.Sprintf(", or start above it with --from %d", *f.Height+1)
	}
	return err
}
