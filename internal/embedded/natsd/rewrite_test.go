package natsd

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAKillWhileMetadataIsRewrittenLosesNothing(t *testing.T) {
	dir := t.TempDir()
	s, js := open(t, dir)
	fill(t, js, 1)
	s.Close()
	check(t, unseal(dir))
	check(t, keepMetadata(dir))
	sums, err := filepath.Glob(filepath.Join(dir, streamsDir, "*", "meta.sum"))
	if check(t, err); len(sums) == 0 {
		t.Fatal("no stream has metadata")
	}
	for _, sum := range sums {
		check(t, os.WriteFile(sum, []byte("of the old metadata"), 0o600))
	}
	_, js = open(t, dir)
	checkFilled(t, js)
}
