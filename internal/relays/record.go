// Package relays is first-relay evidence: records of which peer first announced
// a transaction to a listener, and the rule that makes a hint of them.
//
// A peer's address is personal data. No error here or in the sub-packages
// quotes one, since errors reach logs.
package relays

import (
	"encoding/hex"
	"errors"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/btcsuite/btcd/chainhash/v2"
	"golang.org/x/text/unicode/norm"
)

const (
	// DefaultKeep is how long after it was seen a record expires.
	DefaultKeep = 14 * 24 * time.Hour
	// MaxPeers is the most that a listener can have.
	MaxPeers = 10_000
	// maxAhead is how far a listener's clock may run ahead.
	maxAhead = 24 * time.Hour
)

// Record says which of a listener's peers first announced a transaction.
type Record struct {
	Tx             chainhash.Hash
	Listener, Peer string
	// Seen is in Unix milliseconds, by the listener's clock.
	Seen int64
	// Peers is how many were connected then, or 0 if that is unknown.
	Peers int
}

var (
	hostName     = regexp.MustCompile(`^[a-z]([a-z0-9._-]{0,98})$|^[a-z0-9][a-z0-9._-]{0,90}\.[a-z][a-z0-9]{1,23}$`)
	listenerName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._()-]{0,63}$`)
	errPeer      = errors.New("a peer must be HOST:PORT or a host, with an IPv6 address in [] before a port")
)

// ParsePeer gives the one spelling of HOST:PORT, or of a host alone.
func ParsePeer(text string) (string, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	host, port, err := net.SplitHostPort(text)
	hasPort := err == nil
	if !hasPort {
		host = strings.TrimSuffix(strings.TrimPrefix(text, "["), "]")
	}
	if ip, bad := netip.ParseAddr(host); bad == nil {
		host = ip.Unmap().WithZone("").String()
	} else if !hostName.MatchString(host) {
		return "", errPeer
	}
	if !hasPort {
		return host, nil
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 {
		return "", errPeer
	}
	return net.JoinHostPort(host, strconv.FormatUint(number, 10)), nil
}

// Names reports whether a parsed peer, or a host alone, names another.
func Names(name, peer string) bool {
	host, _, err := net.SplitHostPort(peer)
	return name == peer || err == nil && name == host
}

// ParseListener gives a listener's name in lower case.
func ParseListener(text string) (string, error) {
	if text = strings.ToLower(strings.TrimSpace(norm.NFKC.String(text))); !listenerName.MatchString(text) {
		return "", errors.New("a listener's name takes 1 to 64 letters, digits, spaces, dots, dashes, brackets and underscores")
	}
	return text, nil
}

// ParseTxID takes only all 64 digits.
func ParseTxID(text string) (id chainhash.Hash, err error) {
	if len(text) == 2*len(id) {
		if _, err := hex.Decode(id[:], []byte(text)); err == nil {
			slices.Reverse(id[:])
			return id, nil
		}
	}
	return id, errors.New("a txid takes 64 hexadecimal digits")
}

// Parser checks records, and parses each name once. The zero value is ready.
type Parser struct{ peers, listeners map[string]string }

// Parse takes nil for an unknown number of peers.
func (p *Parser) Parse(txid, listener, peer string, seen int64, peers *int32, now time.Time) (r Record, err error) {
	if p.peers == nil {
		p.peers, p.listeners = map[string]string{}, map[string]string{}
	}
	if r.Tx, err = ParseTxID(txid); err != nil {
		return r, err
	}
	if r.Peer, err = once(p.peers, peer, ParsePeer); err != nil {
		return r, err
	}
	if r.Listener, err = once(p.listeners, listener, ParseListener); err != nil {
		return r, err
	}
	if r.Seen = seen; seen <= 0 || seen > now.Add(maxAhead).UnixMilli() {
		return r, errors.New("its time is missing, or over a day ahead; check the listener's clock")
	}
	if peers != nil {
		if r.Peers = int(*peers); r.Peers < 1 || r.Peers > MaxPeers {
			return r, errors.New("the number of peers must be from 1 to 10000")
		}
	}
	return r, nil
}

func once(known map[string]string, text string, parse func(string) (string, error)) (name string, err error) {
	if name = known[text]; name == "" {
		name, err = parse(text)
		known[text] = name
	}
	return name, err
}
