package sweep

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/state"
)

// blocksKept is the least time for which a block stays after it was set or cleared. It is as long as CloudWatch
// remembers the alarm, and gives stages of which this site knows nothing the time to move on.
const blocksKept = 30 * 24 * time.Hour

// Reach is all that could meet a block.
type Reach struct {
	Now      time.Time
	Groups   map[group.Ref]state.State
	Releases map[release.Channel]release.History
	// Followers are those at other sites.
	Followers state.SoakRequests
}

// Spent reports whether no group can meet a block again.
func (r Reach) Spent(b release.Block) bool {
	if r.Now.Sub(b.Fired) < blocksKept || r.Now.Sub(b.Cleared) < blocksKept {
		return false
	}
	if !b.InForce() {
		return !remembers(r.Groups[b.Leader], b)
	}
	offered := r.offers(b.Build)
	for ref, stored := range r.Groups {
		running, exists := stored.Baseline.Current(), stored.Baseline.Channel != release.Channel{}
		halted := b.Halting() && b.Halts.Covers(ref) && haltHolds(b, running)
		couldChoose := offered && behind(running.Release, b)
		couldMeet := halted || couldChoose || remembers(stored, b)
		if exists && couldMeet {
			return false
		}
	}
	followed := offered && slices.ContainsFunc(r.Followers, func(f state.SoakRequest) bool { return behind(f.Runs, b) })
	// Without its block, a period of a leader that is gone would vouch for the build once the group is made again.
	return !followed && !remembers(r.Groups[b.Leader], b)
}

// remembers reports whether a group's past could set a block again, vouch for its build, or lead back to that.
func remembers(stored state.State, b release.Block) bool {
	watched := stored.History.Watch != nil && stored.History.Watch.Bake().Build == b.Build
	return watched || slices.ContainsFunc(stored.Baseline.Periods, func(p state.ReleasePeriod) bool {
		return release.Means(b.Build, p.Release) || release.Same(b.Release, p.Release)
	})
}

// offers reports whether latest could choose a build. A withdrawn one may come back.
func (r Reach) offers(build string) bool {
	for _, history := range r.Releases {
		if slices.ContainsFunc(history.Releases, func(known release.Release) bool { return release.Means(build, known.Name) }) {
			return true
		}
	}
	return false
}

// haltHolds reports whether a halt could hold a group that it reaches. It holds a pin too, however old the build.
func haltHolds(b release.Block, running state.ReleasePeriod) bool {
	// A setting can ask for an image or an instance type whatever the group runs.
	unordered := !release.WellFormed(b.Release) || release.FamilyOf(b.Release) == release.OwnImages
	belowVersion := release.CompareKubernetes(running.Kubernetes, b.Kubernetes) < 0
	return unordered || belowVersion || behind(running.Release, b)
}

// behind reports whether a release is of an older build than a block's.
func behind(running string, b release.Block) bool {
	return release.FamilyOf(running) == release.FamilyOf(b.Release) && !release.NoNewer(b.Release, running)
}
