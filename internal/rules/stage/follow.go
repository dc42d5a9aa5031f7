package stage

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/decision"
)

// The codes of a follower's reasons to wait.
const (
	Unreliable  decision.Code = "after"
	Blocked     decision.Code = "blocked"
	Soaking     decision.Code = "soak"
	EmptyLeader decision.Code = "empty-leader"
)

// Follower is a group that takes releases after others.
type Follower struct {
	Group  group.Ref
	Family release.Family
	After  []group.Ref
	Soak   time.Duration
	// Report gets any group's report on a build.
	Report func(ref group.Ref, build string) Report
}

// FollowerOf is the group that a decision is about.
func FollowerOf(in decision.Input) Follower {
	return Follower{
		Group: in.Ref, Family: release.ChannelOf(in.Group).Family(), After: in.Settings.After, Soak: in.Settings.Soak,
		Report: func(ref group.Ref, build string) Report { return ReportOn(in.Facts, in.Now, ref, build) },
	}
}

// Missing says which of the after groups does not exist, or "".
func (f Follower) Missing() string {
	for _, leader := range f.After {
		if !f.Report(leader, "").Exists {
			return "there is no node group " + leader.String()
		}
	}
	return ""
}

// Fault says why the after groups, which all exist, can't go first, or "".
func (f Follower) Fault() string {
	if _, cycle := f.earlier(); cycle != nil {
		names := make([]string, len(cycle))
		for i, ref := range cycle {
			names[i] = ref.String()
		}
		return "the order goes in a circle: " + strings.Join(names, " after ")
	}
	for _, leader := range f.After {
		switch report := f.Report(leader, ""); {
		case report.Family != f.Family:
			return fmt.Sprintf("%v does not run %s releases", leader, f.Family)
		case report.Fault != "":
			return report.Fault
		}
	}
	return ""
}

// earlier lists the after groups, theirs, and so on. It stops at the first cycle that it meets.
func (f Follower) earlier() (refs, cycle []group.Ref) {
	var walk func(path, leaders []group.Ref)
	walk = func(path, leaders []group.Ref) {
		for _, leader := range leaders {
			if i := slices.Index(path, leader); i >= 0 && cycle == nil {
				cycle = append(slices.Clone(path[i:]), leader)
			}
			if cycle == nil && !slices.Contains(refs, leader) {
				refs = append(refs, leader)
				walk(append(slices.Clone(path), leader), f.Report(leader, "").After)
			}
		}
	}
	walk([]group.Ref{f.Group}, f.After)
	return refs, cycle
}

// Block finds an alarm that fired on a build, in any earlier stage or in the group itself.
func (f Follower) Block(build string) (release.Block, bool) {
	earlier, _ := f.earlier()
	for _, ref := range append(earlier, f.Group) {
		if report := f.Report(ref, build); report.Block != nil {
			return *report.Block, true
		}
	}
	return release.Block{}, false
}

// Soaked returns nil if every after group has run a build for long enough, and otherwise what is still awaited.
func (f Follower) Soaked(now time.Time, build string) (awaited *decision.Reason) {
	for _, leader := range f.After {
		report := f.Report(leader, build)
		end := now.Add(f.Soak - report.Healthy)
		short := end.After(now)
		switch verdict := report.Verdict; {
		case verdict == NotRun:
			return decision.Because(Soaking, "%v has not run it yet", leader)
		case verdict == Unsure:
			return decision.Because(Soaking, "%v has changed its release, and has yet to be looked at again", leader)
		case verdict == RolledBack:
			return decision.Because(Soaking, "%v was rolled back from it", leader)
		case verdict == Empty && (short || report.Healthy < time.Minute):
			return decision.Because(EmptyLeader, "%v has no node, so nothing is soaking it", leader)
		case verdict == MovedOn && short:
			return decision.Because(Soaking, "%v moved on before it had run it for %s", leader, prose.Span(f.Soak))
		case short && (awaited == nil || end.After(awaited.Until)):
			awaited = decision.Because(Soaking, "it is soaking on %v", leader).Till(end)
		}
	}
	return awaited
}
