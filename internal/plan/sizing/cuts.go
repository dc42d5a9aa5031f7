package sizing

import (
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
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
		if skipped := unsafeCut(in, e, nodes); skipped != nil {
			in.Tell(skipped.And("edit", e, "nodes", phrase.Count(nodes, "node"), "how", again(in, e)))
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

// unsafeCut says why an edit may not lower a group which would otherwise have so many nodes, or returns nil.
func unsafeCut(in decision.Input, e edit, nodes int) *condition.Condition {
	removes := e.name != settings.Min && e.Number < nodes
	exact := e.name == settings.Desired && in.Settings.Exact
	switch live, previous := in.ASG.Sizes, e.field.Settled.Number; {
	case e.field.Waiting != e.Edit:
		return nil // An entry needs no such right, and a retry's edit has had it.
	case e.Number < e.live(live) && e.olderThanTable(in):
		return condition.EditBeforeInstall.With("sizes", live)
	case !removes || exact:
		return nil
	case e.first():
		return takesAutoscaled(in, e)
	case e.lowered():
		return nil
	case e.name == settings.Max:
		return condition.MaxIsNoCut.With("was", previous, "is", e.Number)
	default:
		return condition.DesiredIsNoCut.With("was", previous, "is", e.Number)
	}
}

// takesAutoscaled says why a first value may take an autoscaler's nodes, or returns nil.
// People adopt a group with the sizes in their Terraform file, which the autoscaler left behind long ago.
func takesAutoscaled(in decision.Input, e edit) *condition.Condition {
	nodes, unknown := in.Facts.Autoscaled(in.ASG.Name)
	// A pair's nodes may have been added to the half that it has since left.
	if half := in.Standby.ASG.Name; half != "" && nodes == 0 && unknown == nil {
		nodes, unknown = in.Facts.Autoscaled(half)
	}
	switch {
	case unknown != nil:
		return condition.FirstValueSkipped.With("error", unknown)
	case e.Number < nodes:
		return condition.FirstValueSkipped.With("autoscaled", true)
	case nodes == 0 && in.Group.Tags[group.ReplacesTag] != "":
		return condition.FirstValueSkipped.With("replaced", true)
	}
	return nil
}
