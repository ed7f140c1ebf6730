package memory

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Total is the machine's memory in bytes, or the container's if that is less.
// Where neither can be told it is 8 GiB.
func Total() int64 {
	total := uint64(math.MaxInt64)
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := source(); err == nil && limit > 0 {
			total = min(total, limit)
		}
	}
	if total == math.MaxInt64 {
		return 8 << 30
	}
	return int64(total)
}
