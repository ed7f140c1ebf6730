package rpc

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"path"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/render"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// maxAudited is the largest request that a line holds. A larger one is given by its hash.
const maxAudited = 16 << 10

type auditLine struct {
	Time    time.Time       `json:"time"`
	Caller  string          `json:"caller"`
	Role    string          `json:"role"`
	Peer    string          `json:"peer,omitempty"`
	Method  string          `json:"method"`
	Request json.RawMessage `json:"request"`
	Code    string          `json:"code"`
}

// Audit is a log with a line for each call of the public API, refused ones too.
type Audit struct {
	mu  sync.Mutex
	out io.Writer
}

// NewAudit returns a log that writes JSON Lines.
func NewAudit(out io.Writer) *Audit { return &Audit{out: out} }

func (a *Audit) write(line auditLine) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return json.NewEncoder(a.out).Encode(line)
}

// Stranger records the refusal of a request without a known token. The audit log may be nil.
func Stranger(log *slog.Logger, audit *Audit, peer, method string) {
	method = fmt.Sprintf("%.100s", method)
	log.Warn("refused a request without a known token", "peer", peer, "method", method)
	if audit != nil { // the answer is the same if the log is full
		_ = audit.write(auditLine{Time: time.Now().UTC(), Role: Role(0).String(), Peer: peer, Method: method, Code: codes.Unauthenticated.String()})
	}
}

var errUnaudited = status.Error(codes.Internal, "the audit log cannot be written, so the answer is withheld")

// Visit records a known caller's request that is no call of the API. The audit log may be nil.
func (a *Audit) Visit(caller Caller, peer, method string, code codes.Code) error {
	line := auditLine{Time: time.Now().UTC(), Caller: caller.Name, Role: caller.Role.String(), Peer: peer, Method: fmt.Sprintf("%.300s", method), Code: code.String()}
	if a != nil && a.write(line) != nil {
		return errUnaudited
	}
	return nil
}

func (c *Config) audit(ctx context.Context, req any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	if c.Audit == nil || !isPublic(info.FullMethod) {
		return handle(ctx, req)
	}
	caller, _ := c.Tokens.Authenticate(authorization(ctx)) // screen has refused strangers
	line := auditLine{Time: time.Now().UTC(), Caller: caller.Name, Role: caller.Role.String(), Peer: peerOf(ctx), Method: path.Base(info.FullMethod)}
	m := req.(proto.Message)
	if personal, ok := req.(interface{ Redacted() proto.Message }); ok {
		m = personal.Redacted()
	}
	if proto.Size(m) <= maxAudited {
		line.Request = render.JSON(nil, m) // before a handler changes it
	} else {
		wire, _ := proto.MarshalOptions{Deterministic: true}.Marshal(m)
		line.Request = fmt.Appendf(nil, `{"bytes":%d,"sha256":"%x"}`, len(wire), sha256.Sum256(wire))
	}
	answer, err := handle(ctx, req)
	if err == nil && info.FullMethod == assayv1.GatewayService_GetJob_FullMethodName {
		return answer, nil // a progress bar asks five times a second
	}
	line.Code = status.Code(err).String()
	// A command on the data folder could as well edit the log, and must work on a full disk.
	if problem := c.Audit.write(line); problem != nil && !caller.Local {
		return nil, errUnaudited
	}
	return answer, err
}

// peerOf trusts a forwarded address only from the REST routes of this process,
// which append the one that they saw.
func peerOf(ctx context.Context) string {
	p, ok := peer.FromContext(ctx)
	if !ok {
		return ""
	}
	if forwarded := strings.Join(metadata.ValueFromIncomingContext(ctx, "x-forwarded-for"), ","); p.Addr.Network() == "bufconn" {
		return strings.TrimSpace(forwarded[strings.LastIndex(forwarded, ",")+1:])
	}
	return p.Addr.String()
}
