package cli

import "github.com/assay-btc/assay/internal/datadir"

// prepareFolder lets a command store users' data before the first scan.
func (a *app) prepareFolder() error {
	if a.server != "" {
		return nil
	}
	dir, err := a.dataDir()
	if err != nil {
		return err
	}
	return datadir.Prepare(dir)
}
