package bare

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var (
	separators = regexp.MustCompile(`[^0-9a-z]+`)
	heightWord = regexp.MustCompile(`^(?:block|blk|height|b|h)?([0-9]{1,9})$`)
	hashWord   = regexp.MustCompile(`[0-9a-f]{64}`)
)

// NamedHeight returns the height in a name such as 000170.bin or block_170.hex:
// its only number. A name with none or with several gives no height.
func NamedHeight(name string) (height int64, ok bool) {
	found := 0
	for _, word := range separators.Split(strings.ToLower(name), -1) {
		if match := heightWord.FindStringSubmatch(word); match != nil {
			height, _ = strconv.ParseInt(match[1], 10, 64) // nine digits always parse
			found++
		}
	}
	return height, found == 1
}

// NamedLikeBlock reports whether a name promises a block, so that a file which
// holds none is damaged rather than something else.
func NamedLikeBlock(name string) bool {
	name = strings.ToLower(name)
	if strings.HasPrefix(name, ".") {
		return false
	}
	switch filepath.Ext(name) {
	case ".bin", ".hex", ".raw", ".blk", ".block":
		return true
	case "", ".txt", ".dat":
		_, numbered := NamedHeight(name)
		return numbered || hashWord.MatchString(name)
	}
	return false
}
