package parallel

import (
	"slices"
	"testing"
	"time"
)

func TestATeamRunsEachTaskOnceWhetherAwakeOrAsleep(t *testing.T) {
	team := NewTeam(4)
	defer team.Close()
	for tasks := range 300 {
		if tasks%50 == 0 {
			time.Sleep(4 * awake)
		}
		runs := make([]int, tasks)
		err := team.For(t.Context(), tasks, func(_, task int) error {
			runs[task]++
			return nil
		})
		if err != nil || !slices.Equal(runs, slices.Repeat([]int{1}, tasks)) {
			t.Fatalf("%d tasks ran %v times: %v", tasks, runs, err)
		}
	}
}
