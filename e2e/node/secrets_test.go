package node

import (
	"bytes"
	"encoding/base64"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
	"github.com/assay-btc/assay/e2e/harness"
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

func TestATypedPasswordIsNeitherKeptNorShown(t *testing.T) {
	t.Parallel()
	n, a, backup := backends.StartBtcd(t, backends.BtcdOptions{}), harness.New(t), filepath.Join(t.TempDir(), "backup")
	n.Mine(3)
	typed := strings.Replace(n.URL, "://", "://assay:"+n.Password+"@", 1)
	run := func(a *harness.Assay, code int, said string, args ...string) harness.Result {
		t.Helper()
		r := a.Run(append(args, "-v")...).Expect(t, code, said)
		require.NotContains(t, r.Stdout+r.Stderr, n.Password)
		return r
	}
	run(a, 0, "Added 4 blocks", "scan", typed)
	run(a, 1, "refused the cookie, or the user and password", "scan", strings.Replace(typed, "@", "x@", 1))
	run(a, 2, "starts with http://", "shards", "replay", "0", "--source", strings.TrimPrefix(typed, "http://"))
	run(a, 2, "without a path", "scan", typed+"/wallet")
	run(a, 2, "", "serve", "--source", typed)
	run(a, 2, "--node URL", "worker", "parser", "--node-user=assay", "--node-password", n.Password)

	address, stranger := backends.Address(t), "http://"+backends.Address(t)
	server := a.Start("serve", "-v", "--listen", address, "--source", "node="+typed)
	require.True(t, server.Await("ready", 1))
	token, err := os.ReadFile(filepath.Join(a.Data, "token"))
	require.NoError(t, err)
	remote := harness.New(t).With("ASSAY_SERVER="+address, "ASSAY_TOKEN="+string(token))
	n.Mine(1)
	run(a, 0, "Added 1 block", "scan", n.URL) // the server has the login
	n.Mine(2)
	run(remote, 0, "Added 2 blocks", "scan", "node")
	run(remote, 1, "name one of this server's sources: node", "scan", stranger)

	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+address+"/v1/scans", strings.NewReader(`{"source": "`+typed+`"}`))
	require.NoError(t, err)
	req.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(token)))
	response, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Contains(t, string(body), "leave the user and password out")
	require.NotContains(t, string(body), n.Password)

	require.Contains(t, run(a, 0, "", "status", "--json").Stdout, n.URL)
	run(a, 0, "", "jobs", "list", "--json")
	run(a, 0, "", "backup", backup)
	server.Signal(syscall.SIGTERM)
	require.NotContains(t, server.Wait().Stderr, n.Password)
	requireNoSecret(t, n.Password, a.Data, backup)
}
