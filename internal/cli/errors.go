package cli

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"syscall"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/datadir"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/words"
)

// usageError is a mistake in the command line.
type usageError struct{ error }

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("reported")

// asUsage makes a request that the gateway refused for its arguments a usage error.
func asUsage(err error) error {
	if status.Code(err) == codes.InvalidArgument {
		return usageError{rpc.Cause(err)}
	}
	return err
}

func (a *app) complain(err error) {
	a.remark("assay: %s", words.PlainLines(withoutLogins(a.advise(err))))
}

// advise words an error for people, with what to do next where its maker could not know.
func (a *app) advise(err error) string {
	message := rpc.Message(err)
	if errors.Is(err, datadir.ErrEmpty) {
		return message + "; run `assay scan SOURCE`, or try `assay demo`"
	}
	if a.server != "" && status.Code(err) == codes.Unavailable {
		for _, c := range connectionAdvice {
			if strings.Contains(message, c.sign) {
				return fmt.Sprintf(c.advice, a.server)
			}
		}
	}
	if listen, ok := errors.AsType[*net.OpError](err); ok && listen.Op == "listen" && errors.Is(err, syscall.EACCES) {
		return fmt.Sprintf("you may not listen on %s; give --listen a port above 1023", listen.Addr)
	}
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		for errno, advice := range systemAdvice {
			if strings.HasSuffix(line, ": "+errno.Error()) {
				lines[i] = withoutCall(line) + "; " + advice
			}
		}
	}
	return strings.Join(lines, "\n")
}

// connectionAdvice goes by gRPC's text, which is all that it keeps of the cause. The first that fits is given.
var connectionAdvice = []struct{ sign, advice string }{
	{"certificate signed by unknown authority", "the certificate of %s is from an authority that is not trusted; name the authority's PEM file with --tls-ca"},
	{"certificate has expired", "the certificate of %s has expired or is not valid yet; renew it, or check the clock"},
	{"failed to verify certificate", "the certificate of %s does not fit; give --server a name that it is for, and --tls-ca its authority"},
	{"does not look like a TLS handshake", "%s does not speak TLS; start it with --tls-cert, or on loopback leave out --tls-ca"},
	{"no such host", "the host of %s is not known; check --server"},
	{"Error while dialing", "no server answers at %s; start `assay serve` there, or check --server"},
	{"connection error", "%s does not answer as Assay does; check the port, and give --tls-ca if the server has a certificate"},
}

// systemAdvice is for a line that ends with the system's error, and so says nothing
// of what to do. It goes by the text, since a job's error has been stored as text.
var systemAdvice = map[syscall.Errno]string{
	syscall.ENOENT:        "check the path",
	syscall.ENOTDIR:       "check the path, which has a file where a folder should be",
	syscall.EISDIR:        "name a file in it",
	syscall.EACCES:        "check the permissions, or choose another path",
	syscall.EPERM:         "check the permissions, or choose another path",
	syscall.EROFS:         "choose a place that can be written to",
	syscall.ENOSPC:        "free some space, and run the same command again",
	syscall.EDQUOT:        "free some space, and run the same command again",
	syscall.EMFILE:        "raise the limit with `ulimit -n`",
	syscall.EADDRINUSE:    "stop what listens there, or choose another port with --listen",
	syscall.EADDRNOTAVAIL: "give --listen an address of this machine",
	syscall.ECONNREFUSED:  "check the address, and that its server is running",
}

var systemCall = regexp.MustCompile(`^(.*: |)(?:open|l?stat|mkdir|read|write|chmod|listen tcp|dial tcp) (\S+: )(?:bind: |connect: )?([^:]+)$`)

// withoutCall drops the name of the call that Go puts before a path or an address, and the path if it was said already.
func withoutCall(line string) string {
	parts := systemCall.FindStringSubmatch(line)
	if parts == nil {
		return line
	}
	before, place, cause := parts[1], parts[2], parts[3]
	if strings.Contains(" "+before, " "+place) {
		return before + cause
	}
	return before + place + cause
}
