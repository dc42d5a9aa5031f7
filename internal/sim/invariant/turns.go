package invariant

import (
	"fmt"
	"time"
)

// sameTime is how close two evictions must be to count as at once. Pods that never return would otherwise join any two.
const sameTime = time.Minute

// Move is the eviction of a Ready pod, in a change of nodes that nodetend began while no concurrency was written.
type Move struct {
	At    time.Duration
	Group string
	// Lacking says that the workload was already short of Ready pods.
	Lacking bool
}

// CheckTurns holds if no two groups move a workload's pods at once. The moves are in order, and
// leave out pods that came to a group after its change had begun, since nothing could have foreseen those.
func CheckTurns(workload string, moves []Move) []string {
	for i := 1; i < len(moves); i++ {
		last, move := moves[i-1], moves[i]
		if move.Group != last.Group && move.Lacking && move.At-last.At < sameTime {
			return []string{fmt.Sprintf("%s and %s were both moving pods of %s at %v", last.Group, move.Group, workload, move.At)}
		}
	}
	return nil
}
