package sizing

import (
	"fmt"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// drift compares the settled bounds with the live ones. Desired is the autoscaler's.
func (s Sizer) drift(in decision.Input) (*state.SizeCall, decision.Result) {
	live := in.ASG.Sizes
	drifted := s.settledBounds(in).where(func(e edit) bool {
		agrees := e.Number == e.live(live) || e.Number == e.live(s.plain(live))
		e.field.InForce = e.field.InForce || agrees
		return !agrees
	})
	if wait := in.AwaitQuiet(); wait.HasStep() && len(drifted) > 0 {
		return nil, wait
	}
	in.Checked(condition.DriftArea)
	if len(drifted) == 0 {
		return nil, decision.Result{}
	}

	call, whyNot := revert(in, drifted)
	stays := whyNot != "" || in.Now.Before(s.RetryAt)
	for _, e := range drifted {
		in.Found(driftOf(in, e, stays).And("why", whyNot))
	}
	if stays {
		return nil, decision.Idle("The group is %v, which has drifted from %v.", live, drifted)
	}
	return newRequest(drifted, call, live), decision.Result{}
}

func driftOf(in decision.Input, e edit, stays bool) *condition.Condition {
	kind := condition.SizeReverted
	if stays {
		kind = condition.SizeDrifted
	}
	source := in.Settings.Source(e.name).Name
	if e.period != nil {
		source = e.period.String()
	}
	return kind.With("size", e.name, "is", e.live(in.ASG.Sizes), "want", e.Number, "source", source, "id", e.Edit,
		"scheduled", e.scheduled(), "ownParameter", !e.scheduled())
}

// revert returns the call that undoes drift, or why none may be made.
func revert(in decision.Input, drifted edits) (call group.Resize, whyNot string) {
	switch {
	case !in.Settings.RevertDrift:
		return call, "drift is not set to revert"
	case in.Settings.Stopped() != "":
		return call, in.Settings.Stopped()
	case in.Settings.DryRun:
		return call, "this is a dry run"
	}
	live := in.ASG.Sizes
	call, conflict := Compose(live, drifted.resize())
	if conflict != nil {
		return call, conflict.Error()
	}
	if Removes(in.ASG, call) && cannotRemove(in, drifted) != "" {
		return call, cannotRemove(in, drifted)
	}
	for _, e := range drifted {
		switch {
		case e.Number < e.live(live) && !e.field.InForce:
			return call, fmt.Sprintf("%v was never in force, and a revert only lowers what someone raised", e)
		case e.name == settings.Max && e.Number < live.Desired && e.olderThanTable(in):
			return call, "a value older than nodetend's table removes no nodes"
		}
	}
	return call, ""
}
