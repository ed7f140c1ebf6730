package source

import (
	"errors"
	"sync"

	"github.com/assay-btc/assay/services/parser/source/node"
)

// Access is one process's way to its sources: its logins, and what it has
// learnt of each source. The zero value, and nil, have no login. It is safe
// for concurrent use.
type Access struct {
	// Logins are by node.Address. Each is sent only to its own.
	Logins map[string]node.Login

	mu       sync.Mutex
	clients  map[string]*node.Client
	listings map[[2]string]*listing // by path and network
}

func (a *Access) client(source string) (*node.Client, error) {
	address, _, err := node.Address(source)
	if err != nil {
		return nil, badInput{err}
	}
	if a == nil {
		a = new(Access)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.clients[address] == nil {
		client, err := node.New(address, a.Logins[address])
		if err != nil {
			return nil, badInput{err}
		}
		if a.clients == nil {
			a.clients = map[string]*node.Client{}
		}
		a.clients[address] = client
	}
	return a.clients[address], nil
}

// ErrMoved is a node that no longer has a block which it had. A new survey may succeed.
var ErrMoved = errors.New("its chain has changed meanwhile")

// fromNode marks what a node refuses for good as bad input.
func fromNode(err error) error {
	if errors.Is(err, node.ErrLasting) {
		return badInput{err}
	}
	return err
}
