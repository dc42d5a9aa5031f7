package stage

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/moment"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Soaked returns nil if every after group has run a release's build for long enough, and otherwise what is still awaited.
func (f Follower) Soaked(name string) *condition.Condition {
	why, _ := f.awaited(f.onBuild(name))
	return why
}

// PassedOver lists the empty groups that a build does not wait for.
func (f Follower) PassedOver(build string) []string {
	_, empty := f.awaited(f.onBuild(build))
	return empty
}

func (f Follower) onBuild(name string) func(decision.StageReport) *condition.Condition {
	return func(r decision.StageReport) *condition.Condition {
		// Whoever names a leader knows how it is updated. cluster/* can take one in by surprise.
		if len(r.Periods.On(release.BuildOf(name)).Periods) == 0 && !r.Latest && !slices.Contains(f.self.After, r.Group) {
			return condition.IdleLeader.With("leader", r.Group)
		}
		return f.soakedBuild(r, name)
	}
}

// SoakedVersion is Soaked for a move to a Kubernetes version. known are the releases for that version.
func (f Follower) SoakedVersion(version, build string, known []release.Release) *condition.Condition {
	awaited, _ := f.awaited(func(r decision.StageReport) *condition.Condition {
		run := r.Periods.LastRun(func(p state.ReleasePeriod) bool { return release.CompareKubernetes(p.Kubernetes, version) >= 0 })
		why := f.soaked(r, run, "Kubernetes "+version, cmp.Or(run.Ended, r.At))
		if why != nil && why.Until.IsZero() {
			return why
		}
		ran := func(k release.Release) bool { return len(r.Periods.On(release.BuildOf(k.Name)).Periods) > 0 }
		if r.Latest || slices.ContainsFunc(known, ran) {
			return longer(why, f.soakedBuild(r, build))
		}
		// This leader will never run any of the releases, so it vouches for the version alone.
		if block, blocked := findBlock(f.facts, r, release.BuildOf(run.Last().Release), version); blocked {
			return condition.LeaderAlarmed.With("cause", block.Cause())
		}
		return why
	})
	return awaited
}

// awaited asks each leader. cluster/* passes over its empty groups, unless none of the others could soak the build in their place.
func (f Follower) awaited(ask func(decision.StageReport) *condition.Condition) (awaited *condition.Condition, passedOver []string) {
	for _, stage := range f.self.After {
		var ofEmpty *condition.Condition
		var empty []string
		witnesses := 0
		for _, leader := range f.leaders(decision.StageReport{Group: f.self.Group, Family: f.self.Family, After: []group.Ref{stage}}) {
			r := f.report(leader)
			why := ask(r)
			if why != nil && r.Periods.At(len(r.Periods)-1).Empty() && !why.Is(condition.LeaderRolledBack, condition.LeaderAlarmed) {
				ofEmpty, empty = longer(ofEmpty, why), append(empty, leader.String())
			} else {
				awaited, witnesses = longer(awaited, why), witnesses+1
			}
		}
		if witnesses == 0 {
			awaited = longer(awaited, ofEmpty)
		} else {
			passedOver = append(passedOver, empty...)
		}
	}
	return awaited, passedOver
}

// longer is the wait that ends later. One that time alone does not end is the longest.
func longer(a, b *condition.Condition) *condition.Condition {
	switch {
	case a == nil:
		return b
	case b == nil || a.Until.IsZero():
		return a
	case b.Until.IsZero() || b.Until.After(a.Until):
		return b
	}
	return a
}

func (f Follower) soakedBuild(r decision.StageReport, name string) *condition.Condition {
	run, runs := r.Periods.On(release.BuildOf(name)), r.Periods.At(len(r.Periods)-1).Release
	isBehind := r.Family.Compare(runs, run.Last().Release) < 0
	if left := run.Undone || isBehind && !r.Unsure; left || release.Lists(r.Rollback, cmp.Or(run.Last().Release, name)) {
		return condition.LeaderRolledBack.With("leader", r.Group)
	}
	why := f.soaked(r, run, "it", cmp.Or(run.Ended, r.Updating, r.At))
	if why.Is(condition.NotSoakingYet) && (release.Lists(r.Deny, name) || release.NoNewer(name, runs)) {
		why.Quiet = false // The leader is not going to take it, and so has nothing to tell.
	}
	return why
}

// soaked judges a leader's run up to a time. That is never after its report, since an alarm may have fired meanwhile.
func (f Follower) soaked(r decision.StageReport, run state.ReleaseRun, what string, until time.Time) *condition.Condition {
	ran := run.RanFor(until)
	switch short := ran < f.soak; {
	case len(run.Periods) == 0:
		why := condition.NotSoakingYet.With("leader", r.Group, "what", what)
		why.Quiet = r.Enrolled && r.Latest // The leader tells of whatever holds it.
		return why
	case r.Unsure:
		return condition.SoakUnsure.With("leader", r.Group)
	case until.Before(r.At) && short:
		return condition.SoakCutShort.With("leader", r.Group, "what", what, "soak", f.soak)
	case until.Before(r.At):
	case !short && ran >= time.Minute:
	case run.Last().Empty() && r.Wakes.After(f.now):
		return condition.SleepingLeader.With("leader", r.Group, "what", what).Till(r.Wakes.Add(max(f.soak-ran, 0)))
	case run.Last().Empty():
		return condition.EmptyLeader.With("leader", r.Group, "what", what)
	case r.Silent != "":
		since := moment.Latest(r.SilentSince, run.Last().NodesSince, run.Last().Began)
		return condition.SilentLeader.With("leader", r.Group, "what", what, "alarm", phrase.Quote(r.Silent)).From(since)
	case short:
		return soaking(what, r.Group, r.At.Add(f.soak-ran), f.now)
	}
	return nil
}

func soaking(what string, leader group.Ref, end, now time.Time) *condition.Condition {
	if end.After(now) {
		return condition.Soaking.With("leader", leader, "what", what).Till(end)
	}
	return condition.Soaking.With("leader", leader, "what", what, "overdue", true).Till(end.Add(ReportEvery))
}
