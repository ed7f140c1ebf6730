//go:build !linux

package blkfile

import "os"

func readOnce(*os.File, []byte, int64) int { return 0 }
