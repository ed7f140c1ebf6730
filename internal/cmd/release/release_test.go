package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	binary  = file{"assay", 0o755, []byte("binary")}
	licence = file{"LICENSE", 0o644, []byte("terms")}
	someDay = time.Unix(1_700_000_000, 0).UTC()
)

func TestAnArchiveDoesNotDependOnTheFilesOrder(t *testing.T) {
	t.Parallel()
	for _, pack := range []func(string, []file, time.Time) ([]byte, error){packTar, packZip} {
		one, err := pack("top", []file{binary, licence}, someDay)
		require.NoError(t, err)
		other, err := pack("top", []file{licence, binary}, someDay)
		require.NoError(t, err)
		assert.Equal(t, one, other)
	}
}

func TestTheBinaryUnpacksWholeAndExecutable(t *testing.T) {
	t.Parallel()
	archive, err := packTar("top", []file{binary}, someDay)
	require.NoError(t, err)
	plain, err := gzip.NewReader(bytes.NewReader(archive))
	require.NoError(t, err)
	r := tar.NewReader(plain)
	header, err := r.Next()
	require.NoError(t, err)
	data, err := io.ReadAll(r)
	require.NoError(t, err)
	assert.Equal(t, file{"top/assay", 0o755, binary.data}, file{header.Name, header.FileInfo().Mode(), data})
	assert.Equal(t, someDay, header.ModTime.UTC())

	archive, err = packZip("top", []file{binary}, someDay)
	require.NoError(t, err)
	zipped, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	data, err = fs.ReadFile(zipped, "top/assay")
	require.NoError(t, err)
	assert.Equal(t, binary.data, data)
}

// A new dependency with no licence fails here, and not on the day of a release.
func TestTheNoticesCoverGoTheModulesAndTheWebAppsLibrary(t *testing.T) {
	t.Chdir("../../..")
	notices, err := thirdPartyNotices(host)
	require.NoError(t, err)
	for _, want := range []string{"standard library: LICENSE", "\ngo.temporal.io/server v", "\ngoogle.golang.org/grpc v", "NOTICE.txt", "licenses/ftl.txt", "vendor/cytoscape.LICENSE"} {
		assert.True(t, bytes.Contains(notices, []byte(want)), want)
	}
	assert.False(t, bytes.Contains(notices, []byte("assay-btc/assay: LICENSE")), "Assay's own licence is a file of its own")
}
