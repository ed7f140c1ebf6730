package datadir

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestMain doubles as a command that owns a folder until it is killed.
func TestMain(m *testing.M) {
	dir := os.Getenv("DATADIR_TEST_OWN")
	if dir == "" {
		os.Exit(m.Run())
	}
	owner, err := TryOwn(dir)
	if err != nil {
		panic(err)
	}
	defer owner.Release()
	_, token, err := owner.Listen()
	if err != nil {
		panic(err)
	}
	fmt.Println(token)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func forEachPathLength(t *testing.T, test func(t *testing.T, dir string)) {
	for name, leaf := range map[string]string{"short": "d", "long": strings.Repeat("d", 150)} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), leaf)
			check(t, Prepare(dir))
			test(t, dir)
		})
	}
}

// serve owns dir, listens, and checks that Dial arrives there with the right token.
func serve(t *testing.T, dir string) (*Owner, string) {
	t.Helper()
	owner, err := TryOwn(dir)
	check(t, err)
	t.Cleanup(owner.Release)
	listener, token, err := owner.Listen()
	check(t, err)
	conn, got, err := Dial(t.Context(), dir)
	check(t, err)
	defer conn.Close()
	if got != token || len(token) < 26 {
		t.Fatalf("Dial gave token %q, Listen %q", got, token)
	}
	accepted, err := listener.Accept()
	check(t, err)
	accepted.Close()
	return owner, listener.Addr().String()
}

func wantNoOwner(t *testing.T, dir string) {
	t.Helper()
	_, _, err := Dial(t.Context(), dir)
	wantErr(t, err, ErrNoOwner)
}

func TestHandOver(t *testing.T) {
	forEachPathLength(t, func(t *testing.T, dir string) {
		wantNoOwner(t, dir)
		first, socket := serve(t, dir)
		wantMode(t, filepath.Join(dir, contactName), 0o600)
		wantMode(t, filepath.Dir(socket), 0o700)
		_, err := TryOwn(dir)
		wantErr(t, err, ErrBusy)

		first.Release()
		wantNoOwner(t, dir)
		if _, err := os.Stat(filepath.Dir(socket)); err == nil && filepath.Dir(socket) != dir {
			t.Error("the socket's temporary folder was left behind")
		}

		serve(t, dir)
		first.Release()
		conn, _, err := Dial(t.Context(), dir)
		check(t, err)
		conn.Close()
	})
}

func TestKilledOwner(t *testing.T) {
	forEachPathLength(t, func(t *testing.T, dir string) {
		child := exec.CommandContext(t.Context(), os.Args[0])
		child.Env = append(os.Environ(), "DATADIR_TEST_OWN="+dir)
		stdin, err := child.StdinPipe()
		check(t, err)
		defer stdin.Close()
		stdout, err := child.StdoutPipe()
		check(t, err)
		check(t, child.Start())
		_, err = bufio.NewReader(stdout).ReadString('\n')
		check(t, err)
		_, err = TryOwn(dir)
		wantErr(t, err, ErrBusy)
		stale, err := readContact(dir)
		check(t, err)

		check(t, child.Process.Kill())
		_ = child.Wait()
		wantNoOwner(t, dir)
		owner, _ := serve(t, dir)
		owner.Release()
		_, err = os.Stat(stale.Socket)
		wantErr(t, err, fs.ErrNotExist)
	})
}

func TestCopyDoesNotReachTheOriginal(t *testing.T) {
	forEachPathLength(t, func(t *testing.T, dir string) {
		_, socket := serve(t, dir)
		text, err := os.ReadFile(filepath.Join(dir, contactName))
		check(t, err)
		copied := t.TempDir()
		check(t, Prepare(copied))
		check(t, os.WriteFile(filepath.Join(copied, contactName), text, 0o600))

		wantNoOwner(t, copied)
		serve(t, copied)
		_, err = os.Stat(socket)
		check(t, err)
	})
}

func TestSocketInAnotherUsersFolderIsIgnored(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("d", 150))
	check(t, Prepare(dir))
	_, socket := serve(t, dir)
	if err := os.Chown(filepath.Dir(socket), os.Getuid()+1, -1); err != nil {
		t.Skip("cannot give a folder away:", err)
	}
	wantNoOwner(t, dir)
	check(t, os.Chown(filepath.Dir(socket), os.Getuid(), -1))
}
