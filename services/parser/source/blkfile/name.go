package blkfile

import (
	"regexp"
	"strconv"
	"strings"
)

var numbered = regexp.MustCompile(`(?i)^blk([0-9]{1,9})\.dat$`)

// Named reports whether a file is named like a blk file: blk*.dat.
func Named(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, "blk") && strings.HasSuffix(name, ".dat")
}

// Number returns the number in a name such as blk00012.dat, or -1.
func Number(name string) int {
	match := numbered.FindStringSubmatch(name)
	if match == nil {
		return -1
	}
	number, _ := strconv.Atoi(match[1]) // nine digits always parse
	return number
}

// RevName returns the name of the undo file that belongs to a blk file, or "".
func RevName(name string) string {
	switch {
	case !Named(name):
		return ""
	case strings.HasPrefix(name, "BLK"):
		return "REV" + name[3:]
	default:
		return "rev" + name[3:]
	}
}
