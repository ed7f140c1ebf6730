package node

import (
	"bytes"
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// requireNoSecret searches every file under some folders, also for what an HTTP header would hold.
func requireNoSecret(t *testing.T, password string, dirs ...string) {
	t.Helper()
	header := base64.StdEncoding.EncodeToString([]byte("assay:" + password))
	for _, dir := range dirs {
		files := 0
		require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			content, err := os.ReadFile(path)
			require.False(t, bytes.Contains(content, []byte(password)) || bytes.Contains(content, []byte(header)), "%s has the password", path)
			files++
			return err
		}))
		require.Positive(t, files)
	}
}
