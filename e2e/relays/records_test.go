package relays

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
)

type (
	imported struct{ Imported, Known, Expired, Skipped int }
	record   struct {
		Txid, Peer, Listener string
		SeenMs               int64 `json:"seen_ms"`
		Peers                int
	}
	listener struct {
		Listener string
		Records  int
	}
)

func file(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// holding lists the files in a folder that have a text.
func holding(t *testing.T, dir, text string) (paths []string) {
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(filepath.Join(dir, path)); bytes.Contains(data, []byte(text)) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func txid(n int) string { return fmt.Sprintf("ab%062x", n) }

func TestOrdinaryLogsAndErasure(t *testing.T) {
	t.Parallel()
	a, seen := harness.New(t), time.Now().Add(-time.Hour).Truncate(time.Second).Add(250*time.Millisecond)
	oslo := file(t, "Oslo.csv", fmt.Sprintf("Heard in Oslo\r\n\r\nTime;IP address;TXID\r\n%s;192.0.2.1:8333;%s\r\n%d.25;192.0.2.2;%s\r\nsoon;192.0.2.3;%s\r\n2020-01-01 10:00;192.0.2.4;%s\r\n",
		seen.In(time.FixedZone("", 7200)).Format(time.RFC3339Nano), strings.ToUpper(txid(1)), seen.Unix(), txid(2), txid(3), txid(4)))
	lima := file(t, "log.tsv", fmt.Sprintf("txid\tpeer\tseen\tpeers\tlistener\n%s\t192.0.2.1:18333\t%d\t8\tlima\n%s\t192.0.2.5:1\t%[2]d\t8\tlima\n", txid(1), seen.UnixMilli(), txid(5)))
	require.Equal(t, imported{Imported: 4, Expired: 1, Skipped: 1}, harness.One[imported](a, "observe", "import", oslo, lima))
	require.Equal(t, imported{Known: 2}, harness.One[imported](a, "observe", "import", lima))
	require.Equal(t, []record{
		{txid(1), "192.0.2.1:18333", "lima", seen.UnixMilli(), 8}, {txid(1), "192.0.2.1:8333", "oslo", seen.UnixMilli(), 0},
		{txid(2), "192.0.2.2", "oslo", seen.UnixMilli(), 0},
	}, harness.Lines[record](a, "observe", "list", txid(1), txid(2), txid(3), txid(4)))
	a.Run("observe", "import", file(t, "list.txt", txid(1))).Expect(t, 1, "txid, peer and seen")
	a.Run("observe").Expect(t, 2, "--peer")
	a.With("ASSAY_PEER=192.0.2.1:8333").Run("observe", "remove").Expect(t, 2, "or else all")

	require.NotEmpty(t, holding(t, a.Data, "192.0.2.1"))
	require.JSONEq(t, `{"removed":2}`, a.OK("observe", "remove", "--peer", "192.0.2.1", "--json").Stdout)
	require.Empty(t, holding(t, a.Data, "192.0.2.1"))
	require.JSONEq(t, `{"removed":1}`, a.OK("observe", "remove", "--listener", "OSLO", "--json").Stdout)
	require.Equal(t, []listener{{"lima", 1}}, harness.Lines[listener](a, "observe", "list"))
	require.JSONEq(t, `{"removed":1}`, a.OK("observe", "remove", "--all", "--json").Stdout)
	require.Empty(t, holding(t, a.Data, "192.0.2."))
}

func TestAnyCommandErasesWhatExpiredWhileNothingRan(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	var expires time.Time
	for left := 2 * time.Second; expires.IsZero(); left *= 2 { // a busy machine may take longer to import
		seen := time.Now().Add(left - 14*24*time.Hour)
		log := file(t, "a.csv", fmt.Sprintf("txid,peer,seen\n%s,192.0.2.1,%d", txid(1), seen.Unix()))
		if harness.One[imported](a, "observe", "import", log).Imported == 1 {
			expires = seen.Add(14 * 24 * time.Hour)
		}
	}
	time.Sleep(time.Until(expires))
	require.NotEmpty(t, holding(t, a.Data, "192.0.2.1"))
	a.OK("labels", "list")
	require.Empty(t, holding(t, a.Data, "192.0.2.1"))
}
