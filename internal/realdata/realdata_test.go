package realdata

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// recorder notes how a test would have been stopped.
type recorder struct {
	testing.TB
	outcome string
}

func (r *recorder) Skipf(string, ...any)  { r.outcome = "skip" }
func (r *recorder) Fatalf(string, ...any) { r.outcome = "fail" }

func TestAbsentDataSkipsExceptInCI(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(root, "present"), 0o700))
	t.Setenv("ASSAY_TEST_DATA", root)
	for _, c := range []struct{ ci, rel, want string }{
		{"", "present", ""}, {"true", "present", ""}, {"", "absent", "skip"}, {"true", "absent", "fail"},
	} {
		t.Setenv("CI", c.ci)
		r := &recorder{TB: t}
		require.Equal(t, filepath.Join(root, c.rel), Path(r, c.rel))
		require.Equal(t, c.want, r.outcome, "%+v", c)
	}
}

func TestBtcdIsFoundFromAnyDirectory(t *testing.T) {
	t.Chdir(t.TempDir())
	require.FileExists(t, Btcd(t, "blk_0_to_14131.dat"))
}
