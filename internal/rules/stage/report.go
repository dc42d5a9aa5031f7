// Package stage lets a group follow others through a release. Each group's part is summed up in a report,
// and a follower judges by reports alone, so a leader can be in another account.
package stage

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/decision"
	"github.com/nodetend/nodetend/internal/settings"
)

// localReport sums up one of this site's groups. Its At is zero if there is no such group.
func localReport(facts decision.Facts, now time.Time, ref group.Ref) decision.StageReport {
	peer, own := facts.Peer(ref), facts.SettingsOf(ref)
	r := decision.StageReport{
		Group: ref, Family: peer.Channel.Family(), After: own.After, Enrolled: own.Enroll, Latest: own.Release == settings.ReleaseLatest,
		Periods: peer.Record.Periods, Updating: peer.Updating,
		Unsure: peer.Updating.IsZero() && !slices.Contains(peer.Releases, peer.Record.Current().Release),
	}
	if peer.Exists {
		r.At = now
	}
	if own.Unreadable(settings.Alarms) != "" {
		r.Fault = fmt.Sprintf("the alarms of %v can't be read", ref)
	} else if i := slices.IndexFunc(own.Alarms, func(name string) bool { return !facts.Alarm(name).Exists }); i >= 0 {
		r.Fault = fmt.Sprintf("the alarm %s of %v does not exist", prose.Quote(own.Alarms[i]), ref)
	}
	return r
}

// ForHub is a group's report for other sites. They can't read its alarms, so it has every block that those give.
func ForHub(facts decision.Facts, now time.Time, ref group.Ref) decision.StageReport {
	r := localReport(facts, now, ref)
	var builds []string
	for _, period := range r.Periods {
		builds = append(builds, release.BuildOf(period.Release))
	}
	for _, block := range facts.Blocks() {
		if block.Leader == ref {
			builds = append(builds, block.Build)
		}
	}
	for _, build := range slices.Compact(slices.Sorted(slices.Values(builds))) {
		if block, blocked := findBlock(facts, r, build); blocked {
			r.Blocks = append(r.Blocks, block)
		}
	}
	return r
}

// findBlock returns the group's block on a build. For a local group, it makes one if an alarm fired while the group ran it.
func findBlock(facts decision.Facts, r decision.StageReport, build string) (release.Block, bool) {
	known := r.Blocks
	if r.Group.Site == "" {
		known = facts.Blocks()
	}
	var cleared time.Time
	for _, block := range known {
		if block.Build != build || block.Leader != r.Group {
			continue
		} else if block.InForce() {
			return block, true
		}
		cleared = later(cleared, block.Cleared)
	}
	run := r.Periods.On(build)
	if len(run.Periods) == 0 || r.Group.Site != "" {
		return release.Block{}, false
	}
	from, fired := run.Periods[0].Began, decision.FirstFired
	if run.WayBack {
		from, fired = run.Periods[0].Since, decision.BeganToFire // Until then, an alarm is about the release that the group left.
	}
	for _, alarm := range facts.SettingsOf(r.Group).Alarms {
		if at, is := fired(facts, alarm, later(from, cleared), cmp.Or(run.Ended, r.Updating, r.At)); is {
			return release.Block{Leader: r.Group, Build: build, Release: run.Last().Release, Alarm: alarm, Fired: at}, true
		}
	}
	return release.Block{}, false
}

func later(a, b time.Time) time.Time { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }
