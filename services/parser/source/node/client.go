package node

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"
)

const (
	// A node that has never answered gets little patience: its address may be mistyped.
	firstPatience = 2 * time.Second
	patience      = 5 * time.Minute
	firstPause    = 50 * time.Millisecond
	longestPause  = 5 * time.Second
	// answerTime is long because Core answers nothing while it flushes its caches.
	answerTime = 15 * time.Minute
	dialTime   = 10 * time.Second
)

// Client calls one node. It is safe for concurrent use.
type Client struct {
	address string
	login   Login
	http    *http.Client

	secret atomic.Pointer[string] // as last read
	// What the node has shown of itself.
	known, noREST, noPrevouts atomic.Bool
}

// New returns a client for what Address returned. It does not connect.
func New(address string, login Login) (*Client, error) {
	if err := login.Check(address); err != nil {
		return nil, lasting{err}
	}
	config, err := login.tls()
	if err != nil {
		return nil, err
	}
	// Neither a proxy nor a redirect may take the secret elsewhere.
	return &Client{address: address, login: login, http: &http.Client{
		Timeout:       answerTime,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext: (&net.Dialer{Timeout: dialTime}).DialContext, TLSClientConfig: config, TLSHandshakeTimeout: time.Minute,
			MaxIdleConnsPerHost: 16, IdleConnTimeout: 20 * time.Second, DisableCompression: true,
		},
	}}, nil
}

// String returns the node's address.
func (c *Client) String() string { return c.address }

// patiently repeats a try, with pauses that double, while the node is away.
func (c *Client) patiently(ctx context.Context, try func() error) error {
	start := time.Now()
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := try()
		if waited := time.Since(start); !errors.Is(err, ErrAway) || waited > patience || waited > firstPatience && !c.known.Load() {
			return c.named(err)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *Client) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the node at %s: %w", c.address, err)
}

// post returns the answer to a request. After a refusal it reads the secret again.
func (c *Client) post(ctx context.Context, body []byte, limit int64) ([]byte, error) {
	for secret := c.secret.Load(); ; secret = nil {
		fresh := secret == nil
		if fresh {
			text, err := c.login.read()
			if err != nil {
				return nil, err
			}
			secret = &text
			c.secret.Store(secret)
		}
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		if req.Header.Set("Content-Type", "application/json"); *secret != "" {
			req.Header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(*secret)))
		}
		status, answer, err := c.send(req, limit)
		if err != nil || status == http.StatusOK {
			return answer, err
		}
		if status != http.StatusUnauthorized || fresh {
			return nil, c.refusal(status, answer, *secret)
		}
	}
}

func (c *Client) refusal(status int, answer []byte, secret string) error {
	const whose = "the process that runs the parser (this command, `assay serve` or `assay worker parser`)"
	switch {
	case status == http.StatusUnauthorized && secret == "":
		return refuse("it wants a login, and %s has none for it: start that with --node %s, and --node-cookie or --node-user and --node-password-file", whose, c.address)
	case status == http.StatusUnauthorized:
		if now, err := c.login.read(); err != nil || now != secret {
			return fmt.Errorf("%w: its login is changing", ErrAway)
		}
		return refuse("it refused the cookie, or the user and password, of %s", whose)
	case status == http.StatusForbidden:
		return refuse("it forbids the call: check its rpcallowip and rpcwhitelist")
	case status/100 == 3:
		return refuse("it redirects elsewhere, which Assay does not follow: give the node's own address")
	case bytes.Contains(answer, []byte("HTTPS server")):
		return refuse("it speaks TLS: name it with https, and give its certificate with --node-ca")
	}
	return refuse("it answers HTTP %d %s: is this the RPC port of Bitcoin Core or btcd?", status, http.StatusText(status))
}

// send makes one request, and returns an answer of at most limit bytes.
func (c *Client) send(req *http.Request, limit int64) (status int, answer []byte, err error) {
	response, err := c.http.Do(req)
	if err != nil {
		return 0, nil, unreached(req.Context(), err)
	}
	defer response.Body.Close()
	c.known.Store(true)
	body := bytes.NewBuffer(make([]byte, 0, min(max(response.ContentLength, 0), limit)+bytes.MinRead))
	if _, err := body.ReadFrom(io.LimitReader(response.Body, limit+1)); err != nil {
		return 0, nil, unreached(req.Context(), err)
	}
	switch status = response.StatusCode; status {
	case http.StatusServiceUnavailable, http.StatusTooManyRequests, http.StatusBadGateway, http.StatusGatewayTimeout:
		return 0, nil, fmt.Errorf("%w: it answers HTTP %d, as when its work queue is full", ErrAway, status)
	}
	if int64(body.Len()) > limit {
		return 0, nil, refuse("its answer is above the limit of %d bytes", limit)
	}
	return status, body.Bytes(), nil
}

func unreached(ctx context.Context, err error) error {
	if wrapped := new(url.Error); errors.As(err, &wrapped) {
		err = wrapped.Err
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return refuse("%w; --node-ca names the certificate to trust, such as btcd's rpc.cert", err)
	case errors.Is(err, http.ErrSchemeMismatch):
		return refuse("it does not speak TLS: name it with http")
	}
	return fmt.Errorf("%w: %w", ErrAway, err)
}
