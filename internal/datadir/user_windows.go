package datadir

import "io/fs"

// sameUser has nothing to check on Windows, where each user has a temporary folder of their own.
func sameUser(_, _ fs.FileInfo) bool { return true }

// refuseRoot has nothing to check on Windows, where new files inherit their folder's rights.
func refuseRoot(string) error { return nil }
