package target

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/pace"
	"github.com/nodetend/nodetend/internal/plan/rollout/standby"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file is about restart and max-age, which replace nodes with others of their kind. What is due follows from the nodes'
// launch times alone, so nothing is done twice, whatever nodetend has forgotten.

// namedWait is how long a named node waits for another change that is free to start. If that has not started by then,
// the cluster holds it, and the node may be the very cause.
const namedWait = 5 * time.Minute

// withRenewals puts the renewals behind the other changes, which replace the nodes anyway.
func withRenewals(r gate.Request, others []decision.Pending) []decision.Pending {
	checkNamed(r)
	restart, aged := gated(r, nextRestart(r)), gated(r, nextByAge(r))
	if renews := restart.Change.Renews; renews.Named && r.Now.Sub(renews.Before) > namedWait {
		return slices.Concat([]decision.Pending{restart}, others, []decision.Pending{aged})
	}
	// The standby takes the change that is shown. Were that a release which is still soaking, each window would go on taking it back.
	switches := func(p decision.Pending) bool { return p.Change.Kind == change.Switch && awaitsWindow(p) }
	renewals := []decision.Pending{restart, aged}
	if slices.ContainsFunc(renewals, switches) && !slices.ContainsFunc(others, awaitsWindow) {
		return append(renewals, others...)
	}
	return append(others, renewals...)
}

func awaitsWindow(p decision.Pending) bool { return p.Why.Is(condition.WindowClosed) }

func nextRestart(r gate.Request) decision.Pending {
	s, request := r.Settings, r.Settings.Source(settings.Restart)
	covered := func(i group.Instance) bool { return i.Counts() && s.Restarts(i.ID) }
	if !slices.ContainsFunc(r.ASG.Instances, covered) || !r.Baseline.Oldest.In(r.ASG).Before(request.Modified) {
		return decision.Pending{}
	}
	renews := change.Renewal{Before: request.Modified, Named: !s.RestartsAll}
	for _, m := range machines(r) {
		if s.AwaitsRestart(m) {
			renews.Nodes = append(renews.Nodes, m.ID)
		}
	}
	if len(renews.Nodes) == 0 {
		return decision.Pending{}
	}
	c := renewal(r, renews, notice.ByRestart, request.Edit())
	c.From = phrase.Count(len(renews.Nodes), "node") + " due for a restart"
	if renews.Named {
		c.From = phrase.List(renews.Nodes)
	}
	// Another kind of node is a change to watch, and to go back from.
	if c.Kind == change.Switch && r.Standby.Nodegroup.ARN != "" {
		if from, to := standby.Differences(r.Input, c); from != "" {
			c.From, c.To, c.Leaves = from, to, r.Group.Name
		}
	}
	pending := decision.Due(c)
	if m := unrenewable(r.Input); m != (misfit{}) {
		return pending.Held(m.skipOrReject(r.Input, settings.Restart))
	}
	return pending.Held(unfitLaunch(r, c))
}

func nextByAge(r gate.Request) decision.Pending {
	s, members := r.Settings, len(r.ASG.Members())
	if s.MaxAge == 0 {
		return decision.Pending{}
	}
	if m := unrenewable(r.Input); m != (misfit{}) {
		return decision.Pending{}.Held(m.skipOrReject(r.Input, settings.MaxAge))
	}
	// Whether the age is too short depends on the group's size, which may change by the hour. One notice is enough for a value.
	r.Unsure(condition.RolloutArea + s.Source(settings.MaxAge).Name)
	if members == 0 {
		return decision.Pending{}
	}
	ages := newAges(s.Values, r.Now, members, pace.Allowance(r.Pace()))
	if m := ages.churn(); m != (misfit{}) {
		return decision.Pending{}.Held(tooShort(r.Input, m))
	}
	// Nothing is due before the oldest node would be if it had to wait for all the others.
	if oldest := r.Baseline.Oldest.In(r.ASG); !oldest.IsZero() && ages.start(oldest, members).After(r.Now) {
		showAhead(r, ages.start(oldest, members))
		return decision.Pending{}
	}
	due, next := ages.due(machines(r))
	if len(due) == 0 {
		showAhead(r, next)
		return decision.Pending{}
	}
	renews := change.Renewal{Before: due[len(due)-1].Launched.Add(time.Second), MaxAge: s.MaxAge}
	for _, m := range due {
		renews.Nodes = append(renews.Nodes, m.ID)
	}
	// The tries start afresh once the oldest node has gone.
	c := renewal(r, renews, notice.ByMaxAge, s.Source(settings.MaxAge).Edit(), due[0].ID)
	c.From = phrase.Count(len(due), "node") + " due by max-age"
	return decision.Due(c).Held(unfitLaunch(r, c))
}

// tooShort is skipOrReject for max-age. Its reason counts the nodes, and an autoscaler must bring no new notice.
func tooShort(in decision.Input, m misfit) *condition.Condition {
	if !in.Settings.Owns(settings.MaxAge) {
		return m.skipOrReject(in, settings.MaxAge)
	}
	rejection := settings.Rejection{Parameter: in.Settings.Source(settings.MaxAge), Why: m.why + "; expected " + m.expected}
	in.RejectOnce(condition.RolloutArea, rejection)
	return condition.SettingUnsuitable.With("why", rejection.Why)
}

// showAhead gives the next renewal its timer.
func showAhead(r gate.Request, at time.Time) {
	if !at.IsZero() {
		r.Show(condition.RenewalAhead.With("age", r.Settings.MaxAge, "at", at).Till(at))
	}
}

// machines reads the group's launch times, and keeps the oldest.
func machines(r gate.Request) []group.Machine {
	oldestFirst := r.Facts.Machines(r.ASG)
	r.Baseline.Oldest = state.OldestOf(r.ASG, oldestFirst)
	return oldestFirst
}

func renewal(r gate.Request, renews change.Renewal, cause notice.Cause, goal ...any) change.Change {
	c := change.Change{Kind: change.Recycle, To: "a fresh set of nodes", Renews: renews, Cause: cause, Goal: group.ShortHash(cause, goal)}
	if kindFor(r.Input) == change.Switch && !renews.Named {
		c.Kind = change.Switch
	} else if len(renews.Nodes) == 1 {
		c.To = "a fresh node"
	}
	return c
}

// unrenewable says why nodetend can't replace the group's nodes itself.
func unrenewable(in decision.Input) misfit {
	switch {
	case !in.Settings.Drain && in.Settings.Unreadable(settings.Drain) == "":
		return misfit{"nodetend would have to move the pods itself, and drain is off", "drain to be on"}
	case in.ASG.Operator != "":
		return misfit{fmt.Sprintf("only %s may change the Auto Scaling group", in.ASG.Operator), "a group with no operator"}
	}
	return misfit{}
}

// unfitLaunch holds a recycle whose new nodes would not be the group's own kind, or would have a build that it must not take.
func unfitLaunch(r gate.Request, c change.Change) *condition.Condition {
	if why := r.Unreadable(settings.Deny, settings.Rollback); why != nil {
		return why
	}
	if why := r.Settings.CannotRemove(); why != "" {
		return condition.Unrecyclable.With("why", why)
	}
	if c.Kind != change.Recycle {
		return nil
	}
	if what := unwantedLaunch(r); what != "" {
		return condition.LaunchUnwanted.With("what", what)
	}
	// An image that someone has put in a self-managed group's template passes the gates of any other.
	if launches := launchedRelease(r); !release.Same(launches, r.Group.Release) && launches != r.Group.Release {
		r.Change = withRelease(r, c, release.ImageOf(launches))
		return gate.Check(r, gate.Choosing)
	}
	return nil
}

// unwantedLaunch says what the group's ASG launches, if it must not be made to launch more of that. Otherwise it is "".
func unwantedLaunch(r gate.Request) string {
	partial, launches := r.History.Partial, launchedRelease(r)
	switch {
	case partial.In(r.ASG) && slices.Contains(partial.Templates, r.ASG.Template):
		return cmp.Or(partial.Change.To, "another launch template") + ", which a failed update has left"
	case r.History.RecycleIncomplete:
		return "what an unfinished update has left"
	case r.Settings.Denies(launches):
		return release.Label(launches) + ", which is denied"
	}
	return ""
}

// launchedRelease is that of the group's next node.
func launchedRelease(r gate.Request) string {
	if !r.Group.SelfManaged || r.Group.Release == "" {
		return r.Group.Release
	}
	return cmp.Or(fullName(r, launchingOf(r).launch.Image), r.Group.Release)
}

// whyNotRenewed is WhyWithdrawn for a renewal.
func whyNotRenewed(r gate.Request) *state.Reason {
	s, renews := r.Settings, r.Change.Renews
	if r.Change.Kind == change.Recycle {
		if what := unwantedLaunch(r); what != "" {
			return state.Because(Withdrawn, "the group launches %s", what)
		}
	}
	dropped := func(i group.Instance) bool { return renews.Replaces(i) && !s.Restarts(i.ID) }
	switch r.Change.Cause {
	case notice.ByMaxAge:
		relaxed := s.MaxAge == 0 || s.MaxAge > renews.MaxAge
		if relaxed && s.Unreadable(settings.MaxAge) == "" {
			return state.Because(Withdrawn, "max-age is no longer %s", phrase.Span(renews.MaxAge))
		}
	default:
		if slices.ContainsFunc(r.ASG.Instances, dropped) && s.Unreadable(settings.Restart) == "" {
			return state.Because(Withdrawn, "restart no longer asks for it")
		}
	}
	return nil
}
