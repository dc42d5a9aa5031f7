package surplus

import (
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

// stillFor covers the minute for which Cluster Autoscaler trusts its cached sizes.
const stillFor = 2 * time.Minute

// The reasons that hold in the ordinary course of an update.
const (
	templateUnchanged = "the Auto Scaling group's launch template version is still the one from before the update"
	oldNodesListed    = "an old instance was listed at every look"
	noSurge           = "max is not above its value from before the update"
)

// shrinks reports whether the shrink setting covers this update.
func (w *Watch) shrinks(s settings.Settings) bool {
	return s.Shrink == settings.ShrinkOn || s.Shrink == settings.ShrinkOwn && w.Ours
}

// forbidden gives the first condition that rules a shrink out for now, or "".
func (w *Watch) forbidden(t *turn.Turn) string {
	asg, pace := t.ASG, t.Group.UpdateConfig
	surge, ceiling := w.surge(asg.Sizes), pace.SurgeCeiling(asg)
	switch {
	case pace.Minimal:
		return "a MINIMAL update has no surplus"
	case w.Baseline == nil:
		return "the sizes from before the update are not known"
	case w.Baseline.Sizes.Desired == 0:
		return "the group was empty"
	case asg.Template == w.Baseline.Template:
		return templateUnchanged
	case len(asg.Outdated()) > 0:
		return oldNodesListed
	case surge == 0:
		return noSurge
	case surge > ceiling:
		return fmt.Sprintf("max is %d above its value from before the update, and EKS adds at most %d", surge, ceiling)
	case asg.Operator != "":
		return "only " + asg.Operator + " may change the Auto Scaling group"
	case !w.Ours && t.Settings.Stopped() != "":
		return t.Settings.Stopped()
	case t.Settings.CannotRemove() != "":
		return t.Settings.CannotRemove()
	case t.Fallback() != nil:
		return fmt.Sprintf("EKS moved the sizes after the shrink of %v, so shrink is treated as after-update until `nodetend unblock --shrink`", t.Fallback().Group)
	}
	return t.AlarmTrouble()
}

// unsettled gives the first condition that a few more looks should see pass, or "".
func (w *Watch) unsettled(t *turn.Turn) string {
	switch members := len(t.ASG.Members()); {
	case t.ASG.Pending() > 0:
		return "a new instance is pending"
	case members != t.ASG.Sizes.Desired:
		return fmt.Sprintf("the group has %s and desired is %d", prose.Count(members, "instance"), t.ASG.Sizes.Desired)
	case t.Now.Sub(w.RoseAt) < stillFor:
		return "max or desired rose less than " + prose.Span(stillFor) + " before"
	}
	return ""
}

// target is where the shrink goes. The autoscaler keeps what it added, and so do waiting edits.
func (w *Watch) target(live group.Sizes, asked int) group.Sizes {
	desired := min(live.Desired, max(w.Baseline.Sizes.Desired, live.Min, w.High, asked))
	return group.Sizes{Min: live.Min, Desired: desired, Max: max(w.Baseline.Sizes.Max, desired)}
}
