package source_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/parser/source"
	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

func pulse(tb testing.TB, a *source.Access, path string) string {
	tb.Helper()
	text, err := a.Pulse(tb.Context(), path, "")
	require.NoError(tb, err)
	return text
}

// oldFolder was last written an hour ago.
func oldFolder(tb testing.TB, files int) *st.Folder {
	folder, then := st.NewFolder(tb, 0), time.Now().Add(-time.Hour)
	for i := range files {
		folder.Add(i, long[i%len(long)])
		name := fmt.Sprintf("blk%05d.dat", i)
		folder.Reserve(name, 4096)
		require.NoError(tb, os.Chtimes(folder.Path(name), then, then))
	}
	require.NoError(tb, os.Chtimes(folder.Dir, then, then))
	return folder
}

func TestThePulseOfFiles(t *testing.T) {
	t.Parallel()
	folder, a := oldFolder(t, 12), new(source.Access)
	first := pulse(t, a, folder.Dir)
	require.Equal(t, first, pulse(t, a, folder.Dir))
	require.Equal(t, first, pulse(t, nil, folder.Dir), "another process")

	file, err := os.OpenFile(folder.Path("blk00011.dat"), os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = file.WriteAt(st.Blk(long[12]), int64(len(st.Blk(long[11]))))
	require.NoError(t, err)
	require.NoError(t, file.Close())
	written := pulse(t, a, folder.Dir)
	require.NotEqual(t, first[:16], written[:16], "a write into reserved space")
	folder.Add(12, long[13])
	require.NotEqual(t, written[:16], pulse(t, a, folder.Dir)[:16], "a new file")
}

func TestThePulseOfANodeIsItsTip(t *testing.T) {
	core, req := coreOf(t, long[:3]...)
	require.Equal(t, long[2].Hash.String(), pulse(t, req.Access, core.URL))
	core.With(func() { core.Adopt(long[3]) })
	require.Equal(t, long[3].Hash.String(), pulse(t, req.Access, core.URL))
}

func BenchmarkPulseOf5000Files(b *testing.B) {
	folder, a := oldFolder(b, 5000), new(source.Access)
	for b.Loop() {
		pulse(b, a, folder.Dir)
	}
}
