//go:build linux

package main

import (
	"log"
	"os"
	"slices"
	"testing"
)

// host stands in for a test, so that a benchmark can start the tests' cluster.
// It has only the methods that those need.
type host struct {
	testing.TB
	dir      string
	cleanups []func()
	failed   bool
}

func (h *host) close() {
	for _, cleanup := range slices.Backward(h.cleanups) {
		cleanup()
	}
}

func (h *host) TempDir() string {
	dir, err := os.MkdirTemp(h.dir, "cluster-")
	if err != nil {
		h.Fatalf("%v", err)
	}
	h.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func (h *host) Fatalf(format string, args ...any) {
	log.Printf(format, args...)
	h.FailNow()
}

func (h *host) FailNow() {
	h.failed = true
	h.close()
	os.Exit(1)
}

func (h *host) Cleanup(f func())                 { h.cleanups = append(h.cleanups, f) }
func (h *host) Failed() bool                     { return h.failed }
func (h *host) Skipf(format string, args ...any) { h.Fatalf(format, args...) }
func (*host) Errorf(format string, args ...any)  { log.Printf(format, args...) }
func (*host) Logf(format string, args ...any)    { log.Printf(format, args...) }
func (*host) Name() string                       { return "bench" }
func (*host) Helper()                            {}
