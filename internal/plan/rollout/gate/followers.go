package gate

import (
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/rollout/stage"
	"github.com/nodetend/nodetend/internal/plan/rollout/verdict"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// This file keeps a leader on a build until its followers' soak is done. Otherwise releases that come faster than
// the soak would never reach the followers.

// SoakRequest is what a follower needs of its leaders. It has no Leaders if that is nothing.
func SoakRequest(r Request) state.SoakRequest {
	s := r.Settings
	takesReleases := s.Release != settings.ReleaseOff || r.Baseline.NextChannel != release.Channel{}
	if !s.Enroll || len(s.After) == 0 || !takesReleases || s.Pins(r.Group.Release) {
		return state.SoakRequest{}
	}
	request := state.SoakRequest{From: group.ClusterScope(r.Ref.Cluster), Leaders: s.After, Soak: s.Soak, Runs: r.Group.Release, Seen: r.Now}
	if s.Pinned() {
		request.Pin = s.Release
	}
	for _, newer := range r.Facts.Releases(release.ChannelOf(r.Group)).Newer(r.Group.Release) {
		if refuses(r, newer.Name) {
			request.Refused = append(request.Refused, release.BuildOf(newer.Name))
		}
	}
	return request
}

// refuses reports whether a release is denied or blocked for the group.
func refuses(r Request, name string) bool {
	r.Change = change.Change{To: name, Release: name}
	return notDenied(r) != nil || notBlocked(r) != nil
}

// followersSoaked holds a change that would cut a follower's soak short.
func followersSoaked(r Request) *condition.Condition {
	if !leavesByItself(r) {
		return nil
	}
	running, longest := r.Group.Release, longestSoak(r)
	if longest.Soak == 0 {
		return nil
	}
	// The group counts its soak as its followers do.
	witness := verdict.Witness{Facts: r.Facts, ASG: r.ASG.Name, Alarms: r.Settings.Alarms}
	run := witness.JudgePeriods(r.Baseline.Periods, r.Now).On(release.BuildOf(running))
	silent, _ := witness.Silent()
	ran, empty := run.RanFor(r.Now), run.Last().Empty()
	counting := !empty && silent == ""
	// A group that has soaked nothing, and is not soaking now, has nothing to lose.
	nothingToLose := !counting && ran < time.Minute
	if len(run.Periods) == 0 || nothingToLose || ran >= longest.Soak || refuses(r, running) {
		return nil
	}
	cluster := strings.TrimSuffix(longest.From.String(), "/"+group.Defaults)
	why := condition.FollowersSoaking.With("cluster", cluster, "running", release.Label(running), "soak", longest.Soak)
	if counting {
		return why.Till(r.Now.Add(longest.Soak - ran))
	}
	wakes := stage.Wakes(r.Settings, r.Now)
	if empty && !wakes.IsZero() {
		return why.Till(wakes.Add(longest.Soak - ran))
	}
	return why
}

// leavesByItself reports whether a change takes the group on to another build that nobody has asked for by name.
func leavesByItself(r Request) bool {
	c := r.Change
	_, expedited := r.Expediting()
	pinned := r.Settings.Pins(c.Release) || !c.ByRelease()
	return !expedited && !pinned && !c.Backward && !release.SameBuild(c.Release, r.Group.Release)
}

// longestSoak is the request for the longest soak of the group's build, or the zero request.
func longestSoak(r Request) (longest state.SoakRequest) {
	// latest takes no release that was withdrawn, or that came before nodetend looked.
	standing := r.Facts.Releases(release.ChannelOf(r.Group)).Newer("")
	offered := slices.ContainsFunc(standing, func(known release.Release) bool { return release.SameBuild(known.Name, r.Group.Release) })
	for _, request := range r.Facts.SoakRequests() {
		canTake := offered || request.Pin != ""
		if canTake && request.Soak > longest.Soak && request.Stands(r.Now) && request.Needs(r.Ref, r.Group.Release) {
			longest = request
		}
	}
	return longest
}
