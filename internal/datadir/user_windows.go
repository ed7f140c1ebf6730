package datadir

import "io/fs"

// sameUser has nothing to check on Windows, where each user has a temporary folder of their own.
func sameUser(_, _ fs.FileInfo) bool { return true }
