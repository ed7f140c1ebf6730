//go:build linux

package main

import (
	"bytes"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed peers
var peerScripts embed.FS

// python runs a script of bench/peers, with any NAME=value arguments before the
// others as its environment, and returns what it printed.
func (l *lab) python(script string, args ...string) ([]byte, error) {
	dir := filepath.Join(l.own, "peers")
	if _, err := os.Stat(dir); err != nil {
		if err := os.CopyFS(l.own, peerScripts); err != nil {
			return nil, err
		}
	}
	env := os.Environ()
	for len(args) > 0 && strings.Contains(args[0], "=") && !strings.HasPrefix(args[0], "-") {
		env, args = append(env, args[0]), args[1:]
	}
	var stderr bytes.Buffer
	cmd := exec.Command(l.interpreter, append([]string{filepath.Join(dir, script)}, args...)...)
	cmd.Env, cmd.Stderr = env, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w; -python names an interpreter that has the peers\n%s", script, err, &stderr)
	}
	return out, nil
}
