package cli

import (
	"os"
	"runtime/pprof"
)

func (a *app) startProfile() error {
	if a.profile == "" {
		return nil
	}
	f, err := os.Create(a.profile)
	if err != nil {
		return err
	}
	a.closers = append(a.closers, func() error { pprof.StopCPUProfile(); return f.Close() })
	return pprof.StartCPUProfile(f)
}
