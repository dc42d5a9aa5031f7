package status

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/stage"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file tells the holds on a change that need a person from those that do not.

// passing are the holds with no known end that need nobody: they end by themselves, or someone has chosen them.
// A shortage of nodes and an alarm that does not exist are problems of their own.
var passing = []state.Code{
	gate.Denied, gate.Stopped, gate.DryRun, gate.Concurrency, gate.Short,
	stage.Soaking, stage.Unheard, decision.Alarmed, "control-plane",
}

// stateOfHold is the state that a hold puts a group in, or "" if it needs nobody. A new kind of hold with no end needs a person.
func stateOfHold(p decision.Pending) string {
	switch {
	case p.Code == gate.Tries:
		return Failed
	case p.Code == operation.NotUndone:
		return Blocked
	case p.Code == "" || !p.Until.IsZero() || slices.Contains(passing, p.Code):
		return ""
	case p.Code == gate.Unreadable || p.Code == target.Rejected:
		return Rejected
	case p.Code == target.Drifted:
		return Drifted
	}
	return Blocked
}

// held finds what is wrong with the next change. rejected says that a parameter has been found at fault already.
func (v view) held(rejected bool) []Problem {
	pending := v.pending()
	// A gate that is asked earlier, such as a pause, hides the failed tries.
	tries := v.after.History.TriesAt(pending.Change.Goal)
	if tries.Counted() > 0 && pending.Hold != "" && pending.Code != gate.Denied && v.after.Parked == nil {
		return []Problem{v.failed(pending, tries)}
	}
	state := stateOfHold(pending)
	if unheard := v.after.History.NoReportSince; pending.Code == stage.Unheard && !unheard.IsZero() && v.Now.Sub(unheard) >= stage.ReportLife {
		state = Blocked
	}
	// A pin that EKS refuses is more likely misspelt than late.
	if pending.Code == gate.NotOffered && pending.Change.Release == v.Settings.Release {
		state = Blocked
	}
	switch left := v.after.Leftover.Nodes; {
	case state != "" && (state != Rejected || !rejected):
		return []Problem{v.release(decision.NewProblem(state, "%v", pending), pending)}
	case left != nil && v.Settings.Drain && v.after.Edits.Surplus == nil && v.action.Step == machine.Done:
		return []Problem{v.retry(decision.NewProblem(Blocked, "An update has left extra nodes, and the group wants only %d", left.Wanted))}
	}
	return nil
}

// pending is the next change. A cluster that has refused a drain is taken at its word until it has answered again.
func (v view) pending() decision.Pending {
	pending, check := v.action.Pending, v.State.Check
	if check.Held != nil && v.action.Step == machine.Inspect && check.Goal == pending.Change.Goal {
		return pending.Held(state.Because(gate.Undrainable, "%s", check.Held.Message))
	}
	return pending
}

func (v view) failed(pending decision.Pending, tries state.Tries) Problem {
	next := fmt.Sprintf("on try %d of %d", tries.Counted(), state.MostTries)
	switch {
	case tries.CostNodes:
		next = "and cost nodes, so it is not tried again"
	case tries.Spent():
		next = fmt.Sprintf("%d times, and is not tried again", tries.Counted())
	}
	p := v.retry(decision.NewProblem(Failed, "The update to %s failed %s", pending.Next, next).Advise(fixFirst))
	p.Detail = tries.Why
	if name := pending.Change.Release; name != "" && !pending.Change.Backward && tries.Code != state.PodEvictionFailure {
		p.Advice = fmt.Sprintf("If the release is to blame, run nodetend rollback %s instead. %s", name, p.Advice)
	}
	return p
}

const fixFirst = "Fix the cause before you retry."

// retry gives a problem the retry that also deals with an update's extra nodes, if there are any.
func (v view) retry(p Problem) Problem {
	left := v.after.Leftover.Nodes
	switch p = p.Run("retry %v", v.Ref); {
	case left == nil:
	case v.Settings.Drain:
		p.Advice = phrase.Sentences(p.Advice, fmt.Sprintf("A retry drains the group back to %s.", phrase.Count(left.Wanted, "node")))
	default:
		p.Command += " --keep-nodes"
		p.Advice = phrase.Sentences(p.Advice, fmt.Sprintf("The extra nodes of the last try hold the next. This command keeps them. "+
			"To remove them, with no regard to budgets, run nodetend scale %v --desired %d.", v.Ref, left.Wanted))
	}
	return p
}

// release gives the problem of a held change the command that ends the hold.
func (v view) release(p Problem, pending decision.Pending) Problem {
	c := pending.Change
	switch pending.Code {
	case gate.Undrainable, operation.NotUndone:
		return v.retry(p.Advise(fixFirst))
	case gate.Leftover:
		return v.retry(p)
	case gate.Unapproved:
		p.Command = gate.ApproveCommand(v.Settings, c)
		return p
	case stage.Blocked:
		if !release.WellFormed(c.Release) {
			return p.Run("unblock %s", c.Build()).Advise("Ask for something else, unless the alarm had another cause.")
		}
		return p.Run("rollback %s", c.Build()).
			Advise("If the build is not to blame, run nodetend unblock %s where the alarm fired. Otherwise deny it:", c.Build())
	case target.Drifted:
		return v.writeAgain(p, c)
	case gate.NotOffered:
		return p.Run("set %v release=RELEASE", v.Settings.Level(v.Settings.Source(settings.Release))).
			Advise("If the release is new, EKS may yet get it in this Region. Otherwise pin one that it has:")
	case gate.JoinFailure:
		return p.Run("status %s", v.Ref.Cluster)
	case stage.Unheard, gate.UnreadableState:
		return p.Run("doctor")
	case stage.Unreliable, stage.EmptyLeader, stage.IdleLeader:
		return p.Run("get %v after", v.Ref).Advise("Put that group right, or take it out of after.")
	}
	return p.Run("plan %v", v.Ref).Advise("Fix what it names. The update then goes on by itself.")
}

// writeAgain names the level that has the setting, so that the command leaves no new exception to a default.
func (v view) writeAgain(p Problem, c change.Change) Problem {
	name, value := settings.Release, v.Settings.Release
	if c.Asked.Image != "" {
		name, value = settings.Image, c.Asked.Image
	} else if len(c.Asked.Types) > 0 {
		name, value = settings.InstanceType, strings.Join(c.Asked.Types, ",")
	}
	return p.Run("set %v %s=%s", v.Settings.Level(v.Settings.Source(name)), name, value).
		Advise("To accept the change, write what the group has instead.")
}
