package sizing

import (
	"fmt"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// first reports whether the size has never been written before.
func (e edit) first() bool { return e.field.Settled.Edit == "" }

// lowered reports whether the edit may be meant as a cut: it is the first value, or below the last.
func (e edit) lowered() bool { return e.first() || e.Number < e.field.Settled.Number }

// dropUnsafeCuts settles the edits that would lower something without the right to, and returns the rest.
func dropUnsafeCuts(in decision.Input, pending edits) (rest edits) {
	nodes := in.ASG.Sizes.Desired
	for _, e := range pending {
		if skipped, unsafe := unsafeCut(in, e, nodes); unsafe {
			in.Send(skipped)
			e.field.Settle(e.SizeValue, false)
			continue
		}
		// Desired comes before max, which removes nothing itself if desired goes under it.
		if e.name == settings.Desired && !e.field.Conflicted {
			nodes = min(nodes, e.Number)
		}
		rest = append(rest, e)
	}
	return rest
}

// unsafeCut returns the notice for an edit that may not lower a group which would otherwise have so many nodes.
func unsafeCut(in decision.Input, e edit, nodes int) (skipped notice.Notice, unsafe bool) {
	live, previous := in.ASG.Sizes, e.field.Settled.Number
	if e.Number < e.live(live) && e.olderThanTable(in) {
		return in.Notice(notice.EditSkipped,
			"%v was written before nodetend's table was made, so it lowers nothing and the group stays %v. To apply it, %s.",
			e, live, again(in, e)), true
	}
	removes := e.name != settings.Min && e.Number < nodes
	exact := e.name == settings.Desired && in.Settings.Exact
	if !removes || exact || e.scheduled || e.takesBack {
		return notice.Notice{}, false
	}
	switch {
	case e.first():
		why := whyAutoscaled(in, e)
		return in.Notice(notice.EditSkipped, "%v is the first that was written for this group, and %s. The group keeps its %s. To apply it, %s.",
			e, why, phrase.Count(nodes, "node"), again(in, e)).ForPerson(), why != ""
	case e.lowered():
		return notice.Notice{}, false
	case e.name == settings.Max:
		return in.Notice(notice.EditSkipped, "max went from %d to %d, which is no cut, so it removes none of the %d nodes. To apply it, %s.",
			previous, e.Number, nodes, again(in, e)).ForPerson(), true
	}
	return in.Notice(notice.EditSkipped, "desired went from %d to %d, which is no cut, so the group keeps its %s. Write =%d for exactly %[4]d.",
		previous, e.Number, phrase.Count(nodes, "node"), e.Number), true
}

// whyAutoscaled says why a first value may take an autoscaler's nodes, or is "".
// People adopt a group with the sizes in their Terraform file, which the autoscaler left behind long ago.
func whyAutoscaled(in decision.Input, e edit) string {
	nodes, unknown := in.Facts.Autoscaled(in.ASG.Name)
	switch {
	case unknown != nil:
		return fmt.Sprintf("the Auto Scaling group's history, which would show an autoscaler's nodes, can't be read (%v)", unknown)
	case e.Number < nodes:
		return "it would remove nodes that an autoscaler added"
	case nodes == 0 && in.Group.Tags[group.ReplacesTag] != "":
		return "the history that would show an autoscaler's nodes went with the group that this one replaced"
	}
	return ""
}
