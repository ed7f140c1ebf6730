package gateway

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/parser/source/node"
)

// Paths are the only places that a remote caller can make Assay use.
type Paths struct {
	// Sources are paths on the parsers' machines, or addresses of nodes, by name.
	Sources map[string]string
	// Backups is a folder on the orchestrator's machine, or empty.
	Backups string
}

// source resolves what a caller named. The empty name stays empty.
func (p *Paths) source(ctx context.Context, name string) (string, error) {
	if path, ok := p.Sources[name]; ok {
		return path, nil
	}
	if node.Is(name) {
		address, login, err := node.Address(name)
		if err != nil {
			return "", invalid(err)
		}
		if name = address; login.Secret() { // a job's request is stored
			return "", invalid(errors.New("leave the user and password out of the source: the process that runs the parser has them"))
		}
	}
	if name == "" || rpc.CallerOf(ctx).Local || slices.Contains(slices.Collect(maps.Values(p.Sources)), name) {
		return name, nil
	}
	if len(p.Sources) == 0 {
		return "", status.Error(codes.PermissionDenied, "this server has no sources; its operator adds one with `assay serve --source NAME=PATH`")
	}
	return "", status.Errorf(codes.PermissionDenied, "name one of this server's sources: %s", strings.Join(slices.Sorted(maps.Keys(p.Sources)), ", "))
}

// files resolves the names of Elliptic's files, which may be nil.
func (p *Paths) files(ctx context.Context, f *assayv1.Files) (err error) {
	if f == nil {
		return nil
	}
	if f.Folder, err = p.source(ctx, f.GetFolder()); err == nil {
		f.Matches, err = p.source(ctx, f.GetMatches())
	}
	return err
}

var backupName = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z._-]{0,99}$`)

// backup resolves what a caller named. The empty name stays empty.
func (p *Paths) backup(ctx context.Context, name string) (string, error) {
	switch {
	case name == "" || rpc.CallerOf(ctx).Local:
		return name, nil
	case p.Backups == "":
		return "", status.Error(codes.PermissionDenied, "this server has no folder for backups; its operator names one with `assay serve --backups DIR`")
	case !backupName.MatchString(name):
		return "", status.Error(codes.PermissionDenied, "on a server, a backup is named with letters, digits, dots and dashes, not with a path")
	}
	return filepath.Join(p.Backups, name), nil
}
