package cli

import (
	"encoding/pem"
	"errors"
	"io/fs"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/datadir"
	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func listening(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

func TestAMistakeGetsItsNextStep(t *testing.T) {
	t.Parallel()
	dir, taken := t.TempDir(), listening(t).Addr().String()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "text"), []byte("hello\n"), 0o600))
	for _, c := range []struct {
		line string
		code int
		want string
	}{
		{"scan", exitUsage, "an argument is missing; write: assay scan SOURCE\n"},
		{"path a", exitUsage, "write: assay path FROM TO\n"},
		{"status now", exitUsage, `"now" is one argument too many`},
		{"stats", exitUsage, "Did you mean"},
		{"jobs lst", exitUsage, `jobs has no subcommand "lst"; choose list, show,`},
		{"labels", exitUsage, "choose import, list or remove"},
		{"worker cook", exitUsage, "write: assay worker parser|grapher|"},
		{"address a --limit many", exitUsage, `--limit takes a whole number below 2^31, not "many"`},
		{"observe --every often", exitUsage, "--every takes a duration"},
		{"observe --keep long", exitUsage, "--keep: write it as 14d"},
		{"report a", exitUsage, "give --out: the file to write"},
		{"status", exitFailed, "run `assay scan SOURCE`"},
		{"inspect DIR/none", exitFailed, "assay: DIR/none: no such file or directory; check the path\n"},
		{"screen --file DIR/none", exitFailed, "assay: DIR/none: no such file or directory; check the path\n"},
		{"screen --file DIR", exitFailed, "assay: DIR: is a directory; name a file in it\n"},
		{"simulate --out DIR/text/chain", exitFailed, "has a file where a folder should be"},
		{"serve --listen " + taken, exitFailed, "assay: " + taken + ": address already in use; stop what listens there"},
		{"serve --listen 7400", exitFailed, "--listen takes HOST:PORT"},
		{"serve --tls-cert DIR/text", exitFailed, "give both files"},
	} {
		code, _, complaint := run(t, strings.Fields(strings.ReplaceAll(c.line, "DIR", dir))...)
		assert.Equal(t, c.code, code, c.line)
		assert.Contains(t, strings.ReplaceAll(complaint, dir, "DIR"), c.want, c.line)
	}
}

func TestAServerOutOfReachIsExplained(t *testing.T) {
	t.Parallel()
	secure, plain, gone := httptest.NewUnstartedServer(nil), httptest.NewServer(nil), listening(t)
	secure.EnableHTTP2 = true
	secure.StartTLS()
	defer secure.Close()
	defer plain.Close()
	ca := filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600))
	_, port, _ := net.SplitHostPort(secure.Listener.Addr().String())
	advice := func(server, ca string) string {
		conn, err := rpc.Dial(server, "", rpc.TLSFiles{CA: ca}, 1)
		require.NoError(t, err)
		defer conn.Close()
		_, err = assayv1.NewGatewayServiceClient(conn).GetStatus(t.Context(), new(assayv1.GetStatusRequest))
		return (&app{server: server}).advise(err)
	}
	require.NoError(t, gone.Close())
	assert.Contains(t, advice(gone.Addr().String(), ""), "start `assay serve` there")
	assert.Contains(t, advice(plain.Listener.Addr().String(), ca), "does not speak TLS")
	assert.Contains(t, advice(secure.Listener.Addr().String(), ""), "give --tls-ca")
	assert.Contains(t, advice("localhost:"+port, ca), "a name that it is for")
}

func TestRefusalsThatRootNeverMeetsAreExplained(t *testing.T) {
	t.Parallel()
	refused := &fs.PathError{Op: "open", Path: "data/audit.log", Err: syscall.EACCES}
	const want = "data/audit.log: permission denied; check the permissions, or choose another path"
	assert.Equal(t, want, new(app).advise(refused))
	assert.Equal(t, want, new(app).advise(errors.New(refused.Error())), "as a job stores it")
	assert.Regexp(t, "^cannot write to the data folder data, .* name the copy with --data$", new(app).advise(datadir.ExplainReadOnly("data", refused)))
}
