package node

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"
)

// Is reports whether a source is a URL, and so names a node instead of files.
func Is(source string) bool {
	scheme, _, ok := strings.Cut(strings.TrimSpace(source), "://")
	return ok && !strings.ContainsAny(scheme, `/\`)
}

// errAddress does not quote the text, since any part of it may be a password.
var errAddress = errors.New("a node is named http://HOST:PORT or https://HOST:PORT, without a path or a query")

// Address splits a URL into the one spelling of its node, and the user and
// password that it may hold. These end at the last @, so they need no escaping.
func Address(source string) (address string, login Login, err error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(source), "://")
	if at := strings.LastIndex(rest, "@"); at >= 0 {
		user, password, _ := strings.Cut(rest[:at], ":")
		login, rest = Login{User: unescaped(user), Password: unescaped(password)}, rest[at+1:]
	}
	address = strings.ToLower(scheme + "://" + strings.TrimRight(rest, "/"))
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || address != u.Scheme+"://"+u.Host {
		return "", Login{}, errAddress
	}
	return address, login, nil
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// exposed reports whether what is sent to an address can be read on the way.
func exposed(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return true
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme != "https" && u.Hostname() != "localhost" && !ip.IsLoopback()
}
