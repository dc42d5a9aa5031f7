package state

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/release"
)

// ReleasePeriod is a period in which the group ran one release. It ends when the next began.
type ReleasePeriod struct {
	Release    string    `json:"release"`
	Kubernetes string    `json:"kubernetes,omitempty"`
	Began      time.Time `json:"began"` // when the update to it started, as far as is known
	// Outside is set when someone else made the update.
	Outside bool `json:"outside,omitempty"`
	// Rollback is set if nodetend took the group back to it.
	Rollback bool `json:"rollback,omitempty"`
	release.Evidence
}

// ReleasePeriods are a group's latest, oldest first.
type ReleasePeriods []ReleasePeriod

// At returns one of the periods, or the zero ReleasePeriod.
func (ps ReleasePeriods) At(i int) ReleasePeriod {
	if i < 0 || i >= len(ps) {
		return ReleasePeriod{}
	}
	return ps[i]
}

// ReleaseRun is an unbroken series of periods that have something in common.
type ReleaseRun struct {
	Periods ReleasePeriods
	// Ended is when the next period began, if there is one.
	Ended time.Time
	// Undone is set if the group left it by going back.
	Undone bool
}

// LastRun finds the last series of periods that are wanted. It has no Periods if there is none.
func (ps ReleasePeriods) LastRun(wanted func(ReleasePeriod) bool) ReleaseRun {
	end := len(ps)
	for end > 0 && !wanted(ps[end-1]) {
		end--
	}
	if end == 0 {
		return ReleaseRun{}
	}
	start := end - 1
	for start > 0 && wanted(ps[start-1]) {
		start--
	}
	return ReleaseRun{Periods: slices.Clip(ps[start:end]), Ended: ps.At(end).Began, Undone: end < len(ps) && ps.WentBack(end)}
}

// WentBack reports whether a period began by going back to an older release or Kubernetes version.
func (ps ReleasePeriods) WentBack(i int) bool {
	if ps.At(i).Rollback {
		return true
	}
	now, before := ps.At(i), ps.At(i-1)
	return now.versionAgainst(before) < 0 || release.FamilyOf(now.Release).Compare(now.Release, before.Release) < 0
}

// versionAgainst compares the Kubernetes versions of two periods. It is 0 unless both are known.
func (p ReleasePeriod) versionAgainst(other ReleasePeriod) int {
	if p.Kubernetes == "" || other.Kubernetes == "" {
		return 0
	}
	return release.CompareKubernetes(p.Kubernetes, other.Kubernetes)
}

// On finds the last run on a build. A change of Kubernetes version alone does not end it.
func (ps ReleasePeriods) On(build string) ReleaseRun {
	return ps.LastRun(func(p ReleasePeriod) bool { return release.Means(build, p.Release) })
}

// Before is the last release that the group ran, that is older than a bad one, and that it could run again, or "".
func (ps ReleasePeriods) Before(bad string, channel release.Channel, denied func(string) bool) string {
	family := channel.Family()
	for _, period := range slices.Backward(ps) {
		name := period.Release
		sameVersion := cmp.Or(period.Kubernetes, channel.Kubernetes) == channel.Kubernetes && family.Serves(name, channel.Kubernetes)
		// An own image may be taken long after it was made, so the order in which the group ran them counts.
		older := family.Compare(name, bad) < 0 || family == release.OwnImages
		if older && sameVersion && !release.SameBuild(bad, name) && !denied(name) {
			return name
		}
	}
	return ""
}

// Last is the run's last period.
func (r ReleaseRun) Last() ReleasePeriod { return r.Periods.At(len(r.Periods) - 1) }

// RanFor is how long nodes have been in the run by a time. The updates between its periods do not count.
func (r ReleaseRun) RanFor(until time.Time) (total time.Duration) {
	for _, period := range slices.Backward(r.Periods) {
		total, until = total+period.RanFor(until), period.Began
	}
	return total
}
