package embedded

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/datadir"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/services/parser/source"
)

// Client is a connection to a data folder, whoever owns it. It calls the owner
// through the folder's socket, or else becomes the owner, and changes over if
// the owner stops or cannot take a call. Only Invoke is safe for concurrent use.
type Client struct {
	Dir  string
	Mode Mode
	Log  *slog.Logger
	// Sources has the logins for the jobs that this process runs.
	Sources *source.Access
	// Waiting is called once if another command keeps this one waiting.
	Waiting func()

	mu    sync.Mutex
	node  *Node
	guest *grpc.ClientConn
}

const (
	retryEvery  = 20 * time.Millisecond
	noticeAfter = time.Second
)

// Invoke implements grpc.ClientConnInterface.
func (c *Client) Invoke(ctx context.Context, method string, request, answer any, opts ...grpc.CallOption) error {
	for start := time.Now(); ; {
		c.mu.Lock()
		err := c.connect(ctx)
		node, guest := c.node, c.guest
		c.mu.Unlock()
		if err != nil {
			return err
		}
		if node != nil {
			return node.explain(node.Conn.Invoke(ctx, method, request, answer, opts...))
		}
		if guest != nil {
			err := guest.Invoke(ctx, method, request, answer, opts...)
			if code := status.Code(err); code != codes.Unavailable && code != codes.Canceled {
				return err
			}
			c.leave(guest)
		}
		if err := c.pause(ctx, start); err != nil {
			return err
		}
	}
}

// leave closes a connection to an owner, unless another call has already.
func (c *Client) leave(guest *grpc.ClientConn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.guest == guest {
		c.guest.Close()
		c.guest = nil
	}
}

func (c *Client) pause(ctx context.Context, start time.Time) error {
	c.mu.Lock()
	if time.Since(start) > noticeAfter && c.Waiting != nil {
		c.Waiting()
		c.Waiting = nil
	}
	c.mu.Unlock()
	select {
	case <-time.After(min(retryEvery+time.Since(start)/10, time.Second)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// NewStream implements grpc.ClientConnInterface. The public API has no streams.
func (c *Client) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, errors.ErrUnsupported
}

// connect may leave the client with neither a node nor a guest connection,
// while an owner starts or stops.
func (c *Client) connect(ctx context.Context) (err error) {
	if c.node != nil || c.guest != nil {
		return nil
	}
	if c.Mode == Read {
		err = datadir.Check(c.Dir)
	} else {
		err = datadir.Prepare(c.Dir)
	}
	if err != nil {
		return err
	}
	if c.node, err = Start(ctx, c.Dir, c.Mode, c.Log, c.Sources); !errors.Is(err, datadir.ErrBusy) {
		return err
	}
	conn, token, err := datadir.Dial(ctx, c.Dir)
	if errors.Is(err, datadir.ErrNoOwner) {
		return nil
	}
	if err != nil {
		return err
	}
	once := make(chan net.Conn, 1) // the token is good for this owner only
	once <- conn
	close(once)
	c.guest, err = rpc.DialPrivate(token, func(context.Context) (net.Conn, error) {
		if conn := <-once; conn != nil {
			return conn, nil
		}
		return nil, datadir.ErrNoOwner
	})
	return err
}

// Own waits until this process owns the folder.
func (c *Client) Own(ctx context.Context) (*Node, error) {
	if err := datadir.Prepare(c.Dir); err != nil {
		return nil, err
	}
	for start := time.Now(); ; {
		var err error
		if c.node, err = Start(ctx, c.Dir, c.Mode, c.Log, c.Sources); !errors.Is(err, datadir.ErrBusy) {
			return c.node, err
		}
		if err := c.pause(ctx, start); err != nil {
			return nil, err
		}
	}
}

// Close stops the node, if this command started one.
func (c *Client) Close() error {
	if c.guest != nil {
		return c.guest.Close()
	}
	if c.node != nil {
		return c.node.Close()
	}
	return nil
}
