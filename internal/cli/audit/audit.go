// Package audit makes the evidence that nodetend report shows.
package audit

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/status"
)

// Report is the groups as they are, and the changes since a time, oldest first.
type Report struct {
	Generated time.Time `json:"generated"`
	Since     time.Time `json:"since,omitzero"`
	Groups    []Group   `json:"groups"`
	Changes   []Change  `json:"changes"`
}

// Group is how well one group is patched.
type Group struct {
	Group group.Ref `json:"group"`
	release.Channel
	Running string `json:"running"`
	// Build is set for an own image.
	Build        string    `json:"build,omitempty"`
	RunningSince time.Time `json:"runningSince,omitzero"`
	// Published is when AWS recommended the running release or, if nodetend did not see that, the day in its name.
	// For an own image that no source has offered, it is when the image was created.
	Published time.Time `json:"published,omitzero"`
	AgeDays   *int      `json:"ageDays,omitempty"`
	Available string    `json:"available,omitempty"`
	// ReleasesBehind counts the newer releases that nodetend has seen, and is nil if that can't be told.
	// BehindSince is when the first of them came.
	ReleasesBehind *int      `json:"releasesBehind,omitempty"`
	BehindSince    time.Time `json:"behindSince,omitzero"`
	Why            string    `json:"why,omitempty"`
	// OldestNode is when that was launched, if the group has one and it is known.
	OldestNode time.Time `json:"oldestNode,omitzero"`
}

// Change is one change of a group's nodes.
type Change struct {
	Group group.Ref `json:"group"`
	notice.NodeChange
	Message string `json:"message,omitempty"`
}

// Running is the outcome of a change that has none yet.
const Running notice.Outcome = "running"

// New makes a report. ended are the notices that have ended a change.
func New(now, since time.Time, groups []status.Group, historyOf func(status.Group) release.History, ended []notice.Notice) Report {
	r := Report{Generated: now.UTC(), Since: since.UTC(), Groups: []Group{}, Changes: []Change{}}
	for _, n := range ended {
		if !n.Time.Before(since) {
			r.Changes = append(r.Changes, Change{Group: n.Group, NodeChange: *n.Change, Message: n.Message})
		}
	}
	for _, g := range groups {
		r.Groups = append(r.Groups, groupOf(now, g, historyOf(g)))
		same := func(c Change) bool { return c.Group == g.Group && c.Began.Equal(g.Update.Began) }
		if g.Update != nil && !slices.ContainsFunc(r.Changes, same) {
			running := Change{Group: g.Group, NodeChange: *g.Update}
			running.Outcome = Running
			r.Changes = append(r.Changes, running)
		}
	}
	slices.SortStableFunc(r.Changes, func(a, b Change) int { return cmp.Or(a.Began.Compare(b.Began), a.Group.Compare(b.Group)) })
	return r
}

func groupOf(now time.Time, s status.Group, history release.History) Group {
	running := s.Release()
	// An image that has been deregistered may still be in the history.
	if i := slices.IndexFunc(history.Releases, func(r release.Release) bool { return release.Same(r.Name, running) }); i >= 0 {
		running = history.Releases[i].Name
	}
	g := Group{
		Group: s.Group, Channel: s.Channel, Running: cmp.Or(s.Running, s.Image), Build: status.OwnImageOf(running).Build,
		RunningSince: s.RunningSince, Published: history.Published(running), Available: release.Label(history.Recommended().Name),
	}
	g.OldestNode = s.OldestNode
	if !g.Published.IsZero() {
		g.AgeDays = new(int(max(now.Sub(g.Published), 0) / (24 * time.Hour)))
	}
	undated := s.Channel.Family() == release.OwnImages && g.Build == ""
	if running != "" && g.Available != "" && !undated && history.Trouble == "" {
		isCopy := func(r release.Release) bool { return release.Means(g.Build, r.Name) }
		newer := slices.DeleteFunc(history.Newer(running), isCopy)
		g.ReleasesBehind = new(len(newer))
		if len(newer) > 0 {
			g.BehindSince = newer[len(newer)-1].Published
		}
	}
	g.Why = why(s, g, history.Trouble)
	return g
}

// why explains a group that is behind, or of which that is not known.
func why(s status.Group, g Group, trouble string) string {
	switch {
	case s.State == status.Stale || s.State == status.Missing || s.State == status.Unreadable:
		return s.Reason
	case s.Update != nil && !s.Undoing:
		return "It is being updated to " + cmp.Or(s.Update.To, "another launch template") + "."
	case s.Outlook.String() != "":
		return s.Outlook.String()
	case !s.Channel.Publishes() && s.Channel.Family() == release.OwnImages:
		return "It has a custom AMI and no image-source, so nodetend can't tell if it is behind."
	case !s.Channel.Publishes():
		return "AWS publishes no releases for its image, so nodetend can't tell if it is behind."
	case s.Channel.EndOfLife():
		return "AWS publishes no more releases of " + s.Channel.AMIType + "."
	case trouble != "":
		return "nodetend can't tell if it is behind, because " + trouble + "."
	case g.Available == "":
		return "nodetend has seen no release for it, so it can't tell if it is behind."
	case g.ReleasesBehind == nil:
		return "Its image can't be described, so nodetend can't tell if it is behind."
	case *g.ReleasesBehind == 0:
		return ""
	case s.State == status.NotEnrolled:
		return "It is not enrolled."
	case s.Follows == settings.ReleaseOff:
		return "Its setting release is off."
	case s.Follows != settings.ReleaseLatest:
		return "It is pinned to " + s.Follows + "."
	}
	return cmp.Or(s.Reason, "It is about to be updated.")
}
