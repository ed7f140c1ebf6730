package disk

import (
	"errors"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestFreeAgreesWithDf(t *testing.T) {
	dir := t.TempDir()
	out, err := exec.Command("df", "-Pk", dir).Output()
	if err != nil {
		t.Skip("no df:", err)
	}
	fields := strings.Fields(string(out))
	kib, err := strconv.ParseUint(fields[len(fields)-3], 10, 64)
	if err != nil {
		t.Fatalf("df printed %q: %v", out, err)
	}
	// Other programs write in between, so only the magnitude can be compared.
	got, err := Free(dir)
	if want := kib << 10; err != nil || got <= want/2 || got >= want*2 {
		t.Errorf("Free = %d, %v; df says %d", got, err, want)
	}
}

func TestMissingFolder(t *testing.T) {
	if _, err := Free(filepath.Join(t.TempDir(), "missing")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want a missing-file error", err)
	}
}

func TestFull(t *testing.T) {
	for _, cause := range full {
		if err := (&fs.PathError{Op: "write", Path: "log", Err: cause}); !Full(err) || !Full(errors.New(err.Error())) {
			t.Errorf("%v is not taken for a full disk", err)
		}
	}
	if Full(nil) || Full(fs.ErrPermission) {
		t.Error("another outcome is taken for a full disk")
	}
}
