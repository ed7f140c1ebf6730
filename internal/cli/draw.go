package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/assay-btc/assay/internal/chart"
	"github.com/assay-btc/assay/internal/words"
)

// draw writes each figure into a folder, as SVG and as PNG.
func (a *app) draw(dir string, figures []chart.Figure) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, f := range figures {
		for _, format := range []string{"svg", "png"} {
			image, err := f.Render(format)
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, f.Name+"."+format), image, 0o644)
			}
			if err != nil {
				return err
			}
		}
	}
	fmt.Fprintf(a.stderr, "Drew %s in %s.\n", words.Counted(len(figures), "figure"), words.Plain(dir))
	return nil
}
