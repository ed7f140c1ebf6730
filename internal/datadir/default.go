package datadir

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Default returns the folder named assay under the user's data folder: %LocalAppData% on
// Windows, ~/Library/Application Support on macOS, and elsewhere $XDG_DATA_HOME or
// ~/.local/share. It creates nothing.
func Default() (string, error) {
	base, err := userDataDir()
	if err != nil {
		return "", fmt.Errorf("find the default data folder (pass --data to name one): %w", err)
	}
	return filepath.Join(base, "assay"), nil
}

func userDataDir() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // the local folder, which does not roam with the profile
	case "darwin":
		return os.UserConfigDir()
	}
	// The XDG specification says to ignore a relative path.
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}
