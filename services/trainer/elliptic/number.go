package elliptic

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// number reads a cell. An empty one is NaN.
func number(cell string) (float64, error) {
	value, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		if cell = plain(cell); cell == "" {
			return math.NaN(), nil
		}
		value, err = strconv.ParseFloat(cell, 64)
	}
	if err != nil || math.Abs(value) > math.MaxFloat32 {
		return 0, fmt.Errorf("%.40q is not a number that a column can hold", cell)
	}
	return value, nil
}

// plain removes a cell's quotes and spaces, and makes a decimal comma a point.
func plain(cell string) string {
	return strings.Replace(strings.Trim(cell, "\" \u00a0"), ",", ".", 1)
}

func isNumber(cell string) bool {
	value, err := number(cell)
	return err == nil && !math.IsNaN(value)
}

// isErrorCell tells a spreadsheet's #REF! or #N/A, at the start of a text, from a comment.
var isErrorCell = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])`).MatchString

// lastDigit is the power of ten of a number's last digit: -2 for 1.25.
func lastDigit(cell string) (power int) {
	cell = plain(cell)
	if at := strings.IndexAny(cell, "eE"); at >= 0 {
		power, _ = strconv.Atoi(cell[at+1:]) // the caller has read the number
		cell = cell[:at]
	}
	_, decimals, _ := strings.Cut(cell, ".")
	return power - len(decimals)
}

func parseID(cell string) (uint64, error) {
	if id, err := strconv.ParseUint(plain(cell), 10, 64); err == nil {
		return id, nil
	}
	value, err := number(cell)
	switch {
	case err != nil || value < 0 || value >= 1<<53 || value != math.Trunc(value):
		return 0, fmt.Errorf("%.40q is not an id", cell)
	case lastDigit(cell) > 0:
		return 0, fmt.Errorf("the id %s has lost its last digits, as in a spreadsheet; use the file as it was downloaded", cell)
	}
	return uint64(value), nil
}
