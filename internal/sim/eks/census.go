package eks

import (
	"slices"
	"time"
)

// headcount is how many instances were listed, and asked for, from some time on.
type headcount struct {
	since           time.Time
	listed, desired int
}

// takeCensus keeps the record of when the old nodes and the surplus went.
func (r *rollout) takeCensus() {
	now := r.Nodegroup.service.engine.Now()
	switch {
	case r.to.Version == 0 || !r.SurplusGoneAt.IsZero():
	case !r.running():
		if r.Status != Successful {
			return
		}
		// An early scale-down lets the update end before its last old instance is gone.
		if r.OldNodesGoneAt.IsZero() && r.asg.Count(r.Old) == 0 {
			r.OldNodesGoneAt = now
		}
		// Nodes that others ask for after the end are no surplus either.
		if !r.OldNodesGoneAt.IsZero() && r.asg.Listed() <= max(r.endsWith, r.asg.Sizes().Desired) {
			r.SurplusGoneAt = now
		}
	case !r.OldNodesGoneAt.IsZero():
		r.census = append(r.census, headcount{now, r.asg.Listed(), r.asg.Sizes().Desired})
	case r.asg.Count(r.Old) == 0:
		r.OldNodesGoneAt = now
		r.census = []headcount{{now, r.asg.Listed(), r.asg.Sizes().Desired}}
	}
}

func (r *rollout) ended() {
	// Instances that only their protection keeps are still surplus.
	r.endsWith = r.asg.Sizes().Desired
	for _, count := range slices.Backward(r.census) {
		// An instance that nobody asked for brings no surplus back. The ASG launches one to even out its zones.
		if count.listed <= r.endsWith {
			r.SurplusGoneAt = count.since
		} else if count.desired > r.endsWith {
			break
		}
	}
	r.census = nil
	if r.options.HidesSurge {
		r.Nodegroup.showLater(r.asg.Sizes())
	}
}
