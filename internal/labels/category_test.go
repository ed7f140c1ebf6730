package labels

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTrainingClassesRaiseNoRisk(t *testing.T) {
	t.Parallel()
	require.Equal(t, TrainingIllicit, ParseCategory("training_illicit"))
	require.Empty(t, ParseCategory("illicit"), "a list's own word must not turn into a class that screening ignores")
	require.False(t, TrainingIllicit.Illicit())
	require.True(t, TrainingIllicit.TrainsIllicit())
	require.False(t, TrainingLicit.TrainsIllicit())
	for other, conflict := range map[Category]bool{Theft: false, Sanctions: false, "": false, Exchange: true, TrainingLicit: true} {
		require.Equal(t, conflict, Conflict([]Label{{Category: TrainingIllicit}, {Category: other}}), other)
	}
}
