package sizing

import (
	"fmt"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/rules/removal"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

const driftTopic = "drift/"

// drift compares the settled bounds with the live ones. Desired is the autoscaler's.
func (s *State) drift(t *turn.Turn, r *removal.State, excused func(int) bool) turn.Move {
	defer t.ForgetOthers(driftTopic)
	live := t.ASG.Sizes
	drifted := s.written(t).where(func(e edit) bool {
		if e.name == settings.Desired || !e.settled() {
			return false
		}
		agrees := e.Number == e.live(live) || e.name == settings.Max && excused(e.Number)
		e.field.InForce = e.field.InForce || agrees
		return !agrees
	})
	if len(drifted) == 0 {
		return turn.Move{}
	}
	if wait := t.AwaitQuiet(); wait.Chosen() {
		return wait
	}

	call, whyNot := revert(t, drifted)
	for _, e := range drifted {
		then := "It is being put back."
		if whyNot != "" {
			then = fmt.Sprintf("It is left so, because %s. To put it back, %s.", whyNot, again(t, e))
		}
		t.TellOnce(driftTopic+string(e.name), fmt.Sprint(e.Edit, " ", e.live(live)),
			t.Notice(notice.DriftDetected, "The group's %s is %d, but %s says %d. %s", e.name, e.live(live), e.parameter.Name, e.Number, then))
	}
	if whyNot != "" || t.Now.Before(s.RetryAt) {
		return turn.Rest("The group is %v, which has drifted from %v.", live, drifted)
	}
	return s.send(t, r, drifted, call)
}

// revert returns the call that undoes drift, or why none may be made.
func revert(t *turn.Turn, drifted edits) (call group.Resize, whyNot string) {
	switch {
	case !t.Settings.RevertDrift:
		return call, "drift is not set to revert"
	case t.Settings.Stopped() != "":
		return call, t.Settings.Stopped()
	case t.Settings.DryRun:
		return call, "this is a dry run"
	}
	live := t.ASG.Sizes
	call, conflict := Compose(live, drifted.resize())
	if conflict != nil {
		return call, conflict.Error()
	}
	if removes(t.ASG, call) && t.Settings.CannotRemove() != "" {
		return call, t.Settings.CannotRemove()
	}
	for _, e := range drifted {
		switch {
		case e.Number < e.live(live) && !e.field.InForce:
			return call, fmt.Sprintf("%v was never in force, and a revert only lowers what someone raised", e)
		case e.name == settings.Max && e.Number < live.Desired && e.olderThanTable(t):
			return call, "a value older than nodetend's table removes no nodes"
		}
	}
	return call, ""
}
