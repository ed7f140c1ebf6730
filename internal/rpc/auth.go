package rpc

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Role is what a token may do. A person's role includes the lower ones.
type Role int

// The roles.
const (
	Reader   Role = iota + 1 // looks things up
	Analyst                  // also changes what investigators keep
	Operator                 // also runs and stops jobs
	// Service is one of Assay's own processes. It may call the internal
	// services, which no person may, and not the public API.
	Service
)

var roleNames = []string{"nobody", "reader", "analyst", "operator", "service"}

func (r Role) String() string { return roleNames[r] }

// ParseRole reads a person's role.
func ParseRole(name string) (Role, error) {
	if role := Role(slices.Index(roleNames, strings.ToLower(name))); role >= Reader && role <= Operator {
		return role, nil
	}
	return 0, fmt.Errorf("a role is %s, %s or %s", Reader, Analyst, Operator)
}

// Caller is who a token belongs to.
type Caller struct {
	Name string
	Role Role
	// Local marks a command on the data folder, which can read any file that
	// the server can, and so may name paths.
	Local bool
}

// Tokens maps the SHA-256 of each token to its caller, so that the time a
// look-up takes says nothing about a token.
type Tokens map[[sha256.Size]byte]Caller

// MinToken is the length below which a token could be guessed.
const MinToken = 20

const hashPrefix = "sha256:"

// Add admits a token, given as itself or as its hash.
func (t Tokens) Add(token string, c Caller) error {
	sum := sha256.Sum256([]byte(token))
	if digits, hashed := strings.CutPrefix(token, hashPrefix); hashed {
		decoded, err := hex.DecodeString(digits)
		if err != nil || copy(sum[:], decoded) != len(decoded) || len(decoded) != len(sum) {
			return fmt.Errorf("%s takes 64 hexadecimal digits", hashPrefix)
		}
	} else if len(token) < MinToken {
		return fmt.Errorf("a token needs at least %d characters; `assay token` makes one", MinToken)
	}
	if other, taken := t[sum]; taken {
		return fmt.Errorf("%s and %s have the same token", other.Name, c.Name)
	}
	t[sum] = c
	return nil
}

// Line is a token's line in a tokens file, which does not give the token away.
func Line(name string, role Role, token string) string {
	return fmt.Sprintf("%s %s %s%x", name, role, hashPrefix, sha256.Sum256([]byte(token)))
}

// Load admits the tokens of a file with lines NAME ROLE TOKEN, and # comments.
func (t Tokens) Load(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for n, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		if len(fields) != 3 {
			return fmt.Errorf("%s, line %d: write NAME ROLE TOKEN, separated by spaces", path, n+1)
		}
		role, err := ParseRole(fields[1])
		if err == nil {
			err = t.Add(fields[2], Caller{Name: fields[0], Role: role})
		}
		if err != nil {
			return fmt.Errorf("%s, line %d: %w", path, n+1, err)
		}
	}
	return nil
}

// Authenticate finds the caller from the value of an Authorization header.
func (t Tokens) Authenticate(header string) (Caller, error) {
	scheme, token, _ := strings.Cut(header, " ")
	caller, ok := t[sha256.Sum256([]byte(strings.TrimSpace(token)))]
	if !ok || !strings.EqualFold(scheme, "bearer") {
		return Caller{}, status.Error(codes.Unauthenticated, "the token is missing or unknown; give one with --token, ASSAY_TOKEN or the header Authorization: Bearer TOKEN")
	}
	return caller, nil
}

type callerKey struct{}

// CallerOf returns who made a call.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}

// Bearer presents a token with every call.
type Bearer string

// GetRequestMetadata implements credentials.PerRPCCredentials.
func (b Bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

// RequireTransportSecurity leaves that to Dial, which uses TLS off loopback.
func (Bearer) RequireTransportSecurity() bool { return false }
