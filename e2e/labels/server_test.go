package labels

import (
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
)

func TestImportThroughAServer(t *testing.T) {
	t.Parallel()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	a, address := harness.New(t), free.Addr().String()
	require.True(t, a.Start("serve", "--listen", address).Await("ready", 1))
	token, err := os.ReadFile(filepath.Join(a.Data, "token"))
	require.NoError(t, err)

	remote := harness.New(t).With("ASSAY_SERVER="+address, "ASSAY_TOKEN="+string(token))
	require.EqualValues(t, 1, importing(remote, file(t, "ofac.txt", one)).Imported)
	require.NoDirExists(t, remote.Data)

	post := func(body string) (int, string) {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+address+"/v1/labels/import", strings.NewReader(body))
		require.NoError(t, err)
		req.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(token)))
		res, err := http.DefaultClient.Do(req)
		require.NoError(t, err)
		defer res.Body.Close()
		answer, err := io.ReadAll(res.Body)
		require.NoError(t, err)
		return res.StatusCode, string(answer)
	}
	code, answer := post(`{"lists": [{"source": "api", "claims": [{"label": "A", "category": "theft", "addresses": ["` + two + `", "oops"]}]}]}`)
	require.Equal(t, http.StatusOK, code)
	require.Contains(t, answer, `"imported":1,"skipped":1`)
	code, _ = post(`{"replace": true, "lists": [{"source": "ofac"}, {"source": "api", "claims": [{"label": "A", "category": "theft", "addresses": ["` + one + `"]}]}]}`)
	require.Equal(t, http.StatusBadRequest, code)
	require.Equal(t, []label{{Address: one, Label: "ofac", Source: "ofac", Category: "sanctions"}, {Address: two, Label: "A", Source: "api", Category: "theft"}}, listing(remote, one, two))
}
