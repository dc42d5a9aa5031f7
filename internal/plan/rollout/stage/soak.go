package stage

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Soaked returns nil if every after group has run a build for long enough, and otherwise what is still awaited.
func (f Follower) Soaked(build string) *state.Reason {
	return f.awaited(func(r decision.StageReport) *state.Reason {
		// Whoever names a leader knows how it is updated. cluster/* can take one in by surprise.
		if len(r.Periods.On(build).Periods) == 0 && !r.Latest && !slices.Contains(f.self.After, r.Group) {
			return state.Because(IdleLeader, "%v has not run it yet, and takes no new release by itself", r.Group)
		}
		return f.soakedBuild(r, build)
	})
}

// SoakedVersion is Soaked for a move to a Kubernetes version. known are the releases for that version.
func (f Follower) SoakedVersion(version, build string, known []release.Release) *state.Reason {
	return f.awaited(func(r decision.StageReport) *state.Reason {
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
			return state.Because(Soaking, "%s", block.Cause())
		}
		return why
	})
}

func (f Follower) awaited(ask func(decision.StageReport) *state.Reason) (awaited *state.Reason) {
	for _, leader := range f.leaders(f.self) {
		awaited = longer(awaited, ask(f.report(leader)))
	}
	return awaited
}

// longer is the wait that ends later. One that time alone does not end is the longest.
func longer(a, b *state.Reason) *state.Reason {
	if a == nil || b != nil && !a.Until.IsZero() && (b.Until.IsZero() || b.Until.After(a.Until)) {
		return b
	}
	return a
}

func (f Follower) soakedBuild(r decision.StageReport, build string) *state.Reason {
	run := r.Periods.On(build)
	if last := r.Periods.At(len(r.Periods) - 1); !r.Unsure && r.Family.Compare(last.Release, run.Last().Release) < 0 {
		return state.Because(Soaking, "%v was rolled back from it", r.Group)
	}
	return f.soaked(r, run, "it", cmp.Or(run.Ended, r.Updating, r.At))
}

// soaked judges a leader's run up to a time. That is never after its report, since an alarm may have fired meanwhile.
func (f Follower) soaked(r decision.StageReport, run state.ReleaseRun, what string, until time.Time) *state.Reason {
	ran := run.RanFor(until)
	switch short := ran < f.soak; {
	case len(run.Periods) == 0:
		return state.Because(Soaking, "%v has not run %s yet", r.Group, what)
	case r.Unsure:
		return state.Because(Soaking, "%v has changed its release, and has yet to be looked at again", r.Group)
	case until.Before(r.At) && short:
		return state.Because(Soaking, "%v moved on before it had run %s for %s", r.Group, what, phrase.Span(f.soak))
	case until.Before(r.At):
	case !run.Last().EmptySince.IsZero() && (short || ran < time.Minute):
		return state.Because(EmptyLeader, "%v has no node, so nothing is soaking %s", r.Group, what)
	case short:
		return soaking(what, r.Group, r.At.Add(f.soak-ran), f.now)
	}
	return nil
}

func soaking(what string, leader group.Ref, end, now time.Time) *state.Reason {
	if end.After(now) {
		return state.Because(Soaking, "%s is soaking on %v", what, leader).Till(end)
	}
	return state.Because(Soaking, "%s is soaking on %v, whose next report should end that", what, leader).Till(end.Add(ReportEvery))
}
