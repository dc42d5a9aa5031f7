package sizing

import (
	"fmt"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

const driftTopic = "drift/"

// drift compares the settled bounds with the live ones. Desired is the autoscaler's.
func (s Sizer) drift(in decision.Input, ownMax int) (*state.SizeCall, decision.Result) {
	live := in.ASG.Sizes
	drifted := s.written(in).where(func(e edit) bool {
		if e.name == settings.Desired || !e.settled() {
			return false
		}
		agrees := e.Number == e.live(live) || e.name == settings.Max && e.Number == ownMax
		e.field.InForce = e.field.InForce || agrees
		return !agrees
	})
	if wait := in.AwaitQuiet(); wait.HasStep() && len(drifted) > 0 {
		return nil, wait
	}
	defer in.ForgetOthers(driftTopic)
	if len(drifted) == 0 {
		return nil, decision.Result{}
	}

	call, whyNot := revert(in, drifted)
	for _, e := range drifted {
		then := "It is being put back."
		if whyNot != "" {
			then = fmt.Sprintf("It is left so, because %s. To put it back, %s.", whyNot, again(in, e))
		}
		if whyNot != "" || in.Now.Before(s.RetryAt) {
			in.Found(driftProblem(in, e))
		}
		in.NotifyOnce(driftTopic+string(e.name), fmt.Sprint(e.Edit, " ", e.live(live)),
			in.Notice(notice.DriftDetected, "The group's %s is %d, but %s says %d. %s", e.name, e.live(live), e.source, e.Number, then))
	}
	if whyNot != "" || in.Now.Before(s.RetryAt) {
		return nil, decision.Idle("The group is %v, which has drifted from %v.", live, drifted)
	}
	return newRequest(drifted, call, live), decision.Result{}
}

func driftProblem(in decision.Input, e edit) decision.Problem {
	live := e.live(in.ASG.Sizes)
	p := decision.NewProblem(decision.Drifted, "The group's %s is %d, but %s says %d", e.name, live, e.source, e.Number)
	if e.scheduled {
		return p.Run("scale %v --%s %d --for DURATION", in.Ref, e.name, e.Number)
	}
	return p.Run("scale %v --%s %d", in.Ref, e.name, e.Number).Advise("To accept %d, give that instead.", live)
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
