package deliver

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
)

// Receiver is a webhook or a NATS subject.
type Receiver struct {
	// name may be shown. identity may hold secrets, and tells receivers apart.
	name, identity string
	// send returns nil once the receiver has taken an event. Its errors hold no secret.
	send  func(ctx context.Context, id string, body []byte) error
	close func()
}

// Load reads a file with a receiver on each line: a webhook's URL and its
// secret, or a NATS server's URL and a subject. Its errors quote nothing from it.
func Load(path string) (receivers []Receiver, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for n, line := range strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		r, err := parse(words)
		if err == nil && slices.ContainsFunc(receivers, func(other Receiver) bool { return other.identity == r.identity }) {
			err = errors.New("an earlier line has the same receiver")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", path, n+1, err)
		}
		receivers = append(receivers, r)
	}
	return receivers, nil
}

func parse(words []string) (Receiver, error) {
	u, err := url.Parse(words[0])
	if err != nil || u.Hostname() == "" || len(words) < 2 {
		return Receiver{}, errors.New("write a webhook's URL and its secret, or a NATS server's URL and a subject")
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	switch local := ip.IsLoopback() || u.Hostname() == "localhost"; {
	case u.Scheme == "https", u.Scheme == "http" && local:
		return webhook(u, words[1:])
	case u.Scheme == "tls", u.Scheme == "nats" && local:
		return remoteSubject(u, words[1:])
	}
	return Receiver{}, errors.New("a URL starts with https:// or, for NATS, tls://; http:// and nats:// are for this machine only")
}
