package datadir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay-btc/assay/internal/atomicfile"
)

// ErrNoOwner means that no command listens for the folder. One may still hold it, while it
// starts or stops, so a caller alternates between Dial and TryOwn until one succeeds.
var ErrNoOwner = errors.New("no command is serving the data folder")

// contact says how to reach a folder's owner. It is stored as its fields with a zero byte
// between them, the one byte that no path holds.
type contact struct {
	Folder string
	Socket string
	Token  string
}

// Dial connects to the folder's owner and returns the token to present to it.
func Dial(ctx context.Context, dir string) (net.Conn, string, error) {
	c, err := readContact(dir)
	if err != nil {
		return nil, "", err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", c.Socket)
	switch {
	case err == nil:
		return conn, c.Token, nil
	case ctx.Err() != nil || errors.Is(err, fs.ErrPermission):
		return nil, "", fmt.Errorf("reach the owner of %s: %w", dir, err)
	}
	return nil, "", ErrNoOwner
}

// publish does not sync, since the file means nothing after a restart of the machine.
func (c contact) publish() error {
	return atomicfile.Write(filepath.Join(c.Folder, contactName), []byte(c.Folder+"\x00"+c.Socket+"\x00"+c.Token), false)
}

func readContact(dir string) (contact, error) {
	text, err := os.ReadFile(filepath.Join(dir, contactName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return contact{}, fmt.Errorf("reach the owner of %s: %w", dir, err)
	}
	if fields := strings.Split(string(text), "\x00"); len(fields) == 3 {
		if c := (contact{Folder: fields[0], Socket: fields[1], Token: fields[2]}); c.belongsTo(dir) {
			return c, nil
		}
	}
	return contact{}, ErrNoOwner
}

// belongsTo rules out two contacts that lead elsewhere: one that was copied along with its
// folder, and a stale one whose temporary folder another user has since made anew.
func (c contact) belongsTo(dir string) bool {
	here, err1 := os.Stat(dir)
	named, err2 := os.Stat(c.Folder)
	file, err3 := os.Stat(filepath.Join(dir, contactName))
	holder, err4 := os.Lstat(filepath.Dir(c.Socket))
	return errors.Join(err1, err2, err3, err4) == nil && os.SameFile(here, named) &&
		(filepath.Dir(c.Socket) == c.Folder || sameUser(file, holder))
}

func (c contact) removeSocket() {
	os.Remove(c.Socket)
	if private := filepath.Dir(c.Socket); private != c.Folder {
		os.Remove(private)
	}
}

// withdrawContact removes what Listen made. The caller holds the lock.
func withdrawContact(dir string) {
	if c, err := readContact(dir); err == nil {
		c.removeSocket()
	}
	os.Remove(filepath.Join(dir, contactName))
	os.Remove(filepath.Join(dir, socketName))
}
