package backends

import (
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// Temporal is the Temporal CLI's server on an SQLite file, with the namespace
// "default". It has neither TLS nor authentication.
type Temporal struct {
	*Server
	// Address is the HOST:PORT that --temporal takes.
	Address string
}

// StartTemporal returns once the namespace can be used. It needs the program temporal.
func StartTemporal(tb testing.TB) *Temporal {
	tb.Helper()
	t := &Temporal{Address: Address(tb)}
	host, port, err := net.SplitHostPort(t.Address)
	require.NoError(tb, err)
	t.Server = Run(tb, Program(tb, "temporal"), "server", "start-dev", "--headless", "--ip", host, "--port", port,
		"--db-filename", filepath.Join(tb.TempDir(), "temporal.db"),
		"--sqlite-pragma", "journal_mode=wal", "--sqlite-pragma", "synchronous=normal",
		"--dynamic-config-value", "frontend.enableServerVersionCheck=false") // the check calls out
	t.Await(t.serving)
	return t
}

// Restart kills the server if it runs, and starts it on its old file and port.
func (t *Temporal) Restart() {
	t.tb.Helper()
	t.Kill()
	t.start()
	t.Await(t.serving)
}

// CLI runs a temporal command, such as "workflow list", against the server.
func (t *Temporal) CLI(args ...string) ([]byte, error) {
	cmd := exec.Command(t.argv[0], slices.Concat(args, []string{"--address", t.Address, "--command-timeout", "10s"})...)
	cmd.Env = t.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, out)
	}
	return out, nil
}

func (t *Temporal) serving() error {
	conn, err := net.Dial("tcp", t.Address) // much cheaper than starting the CLI in vain
	if err != nil {
		return err
	}
	conn.Close()
	_, err = t.CLI("task-queue", "describe", "--task-queue", "ready")
	return err
}
