package datadir

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// maxSocketPath is the longest socket path that every system takes; macOS sets the limit.
const maxSocketPath = 103

// ErrBusy means that another command owns the folder.
var ErrBusy = errors.New("the data folder is in use by another command")

// Owner holds a data folder until Release, or until its process ends.
// It is not safe for concurrent use.
type Owner struct {
	dir      string
	lock     *flock.Flock
	listener net.Listener
}

// TryOwn takes the folder without waiting, or returns ErrBusy. It returns ErrEmpty if the
// folder does not exist, and touches no folder that Check refuses.
func TryOwn(dir string) (*Owner, error) {
	if err := Check(dir); err != nil && !errors.Is(err, ErrEmpty) {
		return nil, err
	}
	if err := errors.Join(refuseCluster(dir), refuseRoot(dir)); err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("find the data folder: %w", err)
	}
	lock := flock.New(filepath.Join(dir, lockName), flock.SetPermissions(0o600))
	locked, err := lock.TryLock()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w in %s", ErrEmpty, dir)
	case err != nil:
		return nil, ExplainReadOnly(dir, fmt.Errorf("lock the data folder: %w", err))
	case !locked:
		return nil, fmt.Errorf("%w: %s", ErrBusy, dir)
	}
	withdrawContact(dir) // A killed owner could not.
	return &Owner{dir: dir, lock: lock}, nil
}

// Listen opens the socket that Dial reaches, and returns it with the token that Dial's
// callers are given. The server behind the socket must check that token. Call it at most once.
func (o *Owner) Listen() (net.Listener, string, error) {
	if o.listener != nil || !o.lock.Locked() {
		return nil, "", errors.New("open the data folder's socket: already open, or released")
	}
	c := contact{Folder: o.dir, Socket: filepath.Join(o.dir, socketName), Token: rand.Text()}
	if len(c.Socket) > maxSocketPath {
		private, err := os.MkdirTemp("", "assay-")
		if err != nil {
			return nil, "", fmt.Errorf("open the data folder's socket: %w", err)
		}
		c.Socket = filepath.Join(private, socketName)
	}
	listener, err := net.Listen("unix", c.Socket)
	if err == nil {
		if err = c.publish(); err != nil {
			listener.Close()
		}
	}
	if err != nil {
		c.removeSocket()
		return nil, "", fmt.Errorf("open the data folder's socket: %w", err)
	}
	o.listener = listener
	return listener, c.Token, nil
}

// Release closes the socket and gives up the folder. It may be called more than once.
func (o *Owner) Release() {
	if !o.lock.Locked() {
		return
	}
	if o.listener != nil {
		o.listener.Close()
		withdrawContact(o.dir)
	}
	// The lock file stays: if it were removed, two processes could each lock a file of that name.
	o.lock.Close()
}
