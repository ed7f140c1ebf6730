package rpc

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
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

// auditor writes one line for each call of the public API, refused ones too.
type auditor struct {
	tokens Tokens
	mu     sync.Mutex
	out    io.Writer
}

func (a *auditor) intercept(ctx context.Context, req any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	if a.out == nil || !isPublic(info.FullMethod) {
		return handle(ctx, req)
	}
	caller, unknown := a.tokens.Authenticate(authorization(ctx))
	line := auditLine{Time: time.Now().UTC(), Caller: caller.Name, Role: caller.Role.String(), Peer: peerOf(ctx), Method: path.Base(info.FullMethod)}
	if m := req.(proto.Message); unknown == nil && proto.Size(m) <= maxAudited {
		line.Request = render.JSON(nil, m) // before a handler changes it
	} else if unknown == nil {
		wire, _ := proto.MarshalOptions{Deterministic: true}.Marshal(m)
		line.Request = fmt.Appendf(nil, `{"bytes":%d,"sha256":"%x"}`, len(wire), sha256.Sum256(wire))
	}
	answer, err := handle(ctx, req)
	if err == nil && info.FullMethod == assayv1.GatewayService_GetJob_FullMethodName {
		return answer, nil // a progress bar asks five times a second
	}
	line.Code = status.Code(err).String()
	a.mu.Lock()
	defer a.mu.Unlock()
	// A command on the data folder could as well edit the log, and must work on a full disk.
	if problem := json.NewEncoder(a.out).Encode(line); problem != nil && !caller.Local {
		return nil, status.Error(codes.Internal, "the audit log cannot be written, so the answer is withheld")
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
