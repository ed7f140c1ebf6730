package trees

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestACrewsPanicReachesItsCaller(t *testing.T) {
	t.Parallel()
	c := newCrew(4)
	defer c.dismiss()
	require.PanicsWithError(t, "a fault", func() { c.each(1000, func(int) { panic("a fault") }) })
}
