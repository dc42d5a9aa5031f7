package plan

import (
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/review"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/plan/sizing"
	"github.com/nodetend/nodetend/internal/state"
)

// Preview is what a group's sizes come to, once no pause, drain or update is in their way.
type Preview struct {
	Before, After group.Sizes
	// Call is nil if no call is needed.
	Call *state.SizeCall
	// Conditions say what keeps other edits waiting. Conflict is why the parameters' edits do not fit, now or once the entries end.
	Conditions []*condition.Condition
	Conflict   error
}

// PreviewSizes asks the rules for the group's next size call. With confirmed, each edit is meant as a cut if it is one.
func PreviewSizes(s Snapshot, facts decision.Facts, confirmed bool) Preview {
	p := Preview{Before: s.Sizes(), After: s.Sizes()}
	live, found := s.Subject()
	d := newDecider(s, facts)
	in := d.in.About(live)
	in.Settings, in.ASG.Sizes = sizing.ForEnd(&d.state, in.Settings), p.Before
	in.Group.Status = group.Active
	if !found || !in.Settings.Enroll {
		return p
	}
	p.Call, p.Conflict = sizing.New(&d.state, nil).Preview(in, confirmed)
	if p.Call != nil {
		p.After = p.Call.After()
	}
	p.Conditions = in.Standing()
	return p
}

// PreviewRollback is the release that the group would go back to from a bad one, or from a bad build. It is "" if there is none.
func PreviewRollback(s Snapshot, facts decision.Facts, bad string) string {
	live, _ := s.Subject()
	back := review.WayBack(&s.State, s.Settings, live.Nodegroup, bad).Best(decision.Input{Ref: s.Ref, Facts: facts})
	if halves, _ := s.Halves(); back == "" && !release.Means(bad, halves.Standby.Nodegroup.Release) {
		return target.EarlierVersion(s.Settings, live.Nodegroup, halves.Standby.Nodegroup)
	}
	return back
}
