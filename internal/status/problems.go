package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Problem is something that stays wrong until a person acts, with the command to type next.
type Problem = decision.Problem

// Add gives the group problems. Running work keeps its phase as the state, unless it is stuck.
func (g *Group) Add(problems ...Problem) {
	for _, p := range problems {
		if !slices.ContainsFunc(g.Problems, func(known Problem) bool { return known.Cause == p.Cause }) {
			g.Problems = append(g.Problems, p)
		}
	}
	slices.SortStableFunc(g.Problems, func(a, b Problem) int {
		return cmp.Compare(slices.Index(needPerson, a.State), slices.Index(needPerson, b.State))
	})
	if g.NeedsPerson = len(g.Problems) > 0; g.NeedsPerson && g.Change == nil {
		if g.State = g.Problems[0].State; g.Reason == plan.AsAsked {
			g.Reason = g.Problems[0].Cause
		}
	}
}

// Has reports whether the group has a problem of one of some kinds.
func (g *Group) Has(states ...string) bool {
	return slices.ContainsFunc(g.Problems, func(p Problem) bool { return slices.Contains(states, p.State) })
}

// Unread is the status of a group that could not be read.
func Unread(ref group.Ref, why string) Group {
	g := Group{Group: ref, Reason: why}
	g.Add(decision.NewProblem(Unreadable, "%s", why).Run("status %v", ref))
	return g
}

// view is what the problems of one group are worked out from.
type view struct {
	plan.Snapshot
	action plan.Action
	live   group.Live
	// after is the stored state as the decision leaves it, or as it is if none was made.
	after *state.State
}

func (v view) problems() []Problem {
	problems := slices.Concat(v.unhealthy(), v.rejected(), v.action.Problems, v.unfinished())
	for i, p := range problems {
		problems[i] = withEditHold(p, v.Settings)
	}
	if !v.Settings.MayBeEnrolled() || v.live.ASG.Name == "" || v.State.Operation.ReplacesNodes() {
		return problems
	}
	rejected := slices.ContainsFunc(problems, func(p Problem) bool { return p.State == Rejected })
	unwanted := v.unwantedNodes()
	for i, p := range problems {
		// The build is denied already, so that problem knows what is left to do.
		if strings.HasPrefix(p.Command, "nodetend rollback ") && len(unwanted) > 0 && v.Settings.Denies(v.live.Nodegroup.Release) {
			problems[i].Command, problems[i].Advice = unwanted[0].Command, unwanted[0].Advice
		}
	}
	return slices.Concat(problems, v.held(rejected), unwanted, v.theirFailure())
}

// theirFailure finds someone else's failed update of which EKS has taken back every node.
func (v view) theirFailure() []Problem {
	f := v.after.History.TheirFailure
	if f == nil || v.Settings.Denies(f.Release) || v.action.Pending.Ready() || v.live.Nodegroup.Status == group.Updating ||
		len(v.after.History.Partial.Nodes(v.live.ASG)) > 0 {
		return nil
	}
	p := decision.NewProblem(Failed, "Someone else's update failed, and nodetend does not repeat it").Run("retry %v", v.Ref)
	p.Detail = f.Why
	return []Problem{p.Advise("Fix the cause, and start that update again. To do without it, dismiss the failure:")}
}

// withEditHold says what to do first, if a problem's command is a size edit that would wait.
func withEditHold(p Problem, s settings.Settings) Problem {
	if !strings.HasPrefix(p.Command, "nodetend scale ") {
		return p
	}
	for _, pause := range s.Sources(settings.Paused) {
		if settings.Holds(pause.Value) > settings.Holds(settings.PausedUpdates) && !settings.Applying(pause.Value) {
			p.Advice = phrase.Sentences(fmt.Sprintf("Size edits wait until you run nodetend set %v paused=updates.", s.Level(pause)), p.Advice)
		}
	}
	if s.DryRun {
		p.Advice = phrase.Sentences("No size edit is applied while dry-run is on.", p.Advice)
	}
	return p
}

func (v view) unhealthy() []Problem {
	nodegroup := v.live.Nodegroup
	p := decision.NewProblem(Degraded, "%s", v.live.Trouble()).Advise("%s", phrase.Sentence(v.live.Remedy()))
	switch {
	case v.live.Trouble() != "":
	case nodegroup.Status == group.CreateFailed || nodegroup.Status == group.DeleteFailed:
		p = decision.NewProblem(Degraded, "The group is %s", nodegroup.Status).Advise("Delete the node group.")
	default:
		return nil
	}
	p.Command = fmt.Sprintf("aws eks describe-nodegroup --cluster-name %s --nodegroup-name %s", v.Ref.Cluster, nodegroup.Name)
	return []Problem{p}
}

func (v view) rejected() (problems []Problem) {
	rejections := slices.Concat(v.Settings.Rejections, v.action.Rejections)
	if v.Settings.MayBeEnrolled() {
		rejections = append(rejections, v.Settings.BadDefaults()...)
	}
	unusable := slices.Concat(v.Settings.Rejections, v.Settings.BadDefaults())
	// An application's whole configuration may lie under a group's name.
	const most = 10
	for _, r := range rejections {
		p := decision.NewProblem(Rejected, "%v", r)
		p.Command = v.correction(r.Parameter)
		// A default that only this group can't use is right for the others.
		if v.Settings.Level(r.Parameter).IsScope() && !slices.Contains(unusable, r) {
			p = p.Run("set %v %s=VALUE", v.Ref, r.Parameter.Setting())
		}
		if len(problems) < most && !slices.Contains(problems, p) {
			problems = append(problems, p)
		}
	}
	return problems
}

// correction is the command that puts a parameter right. Parameter Store allows nothing in a name that a shell would act on.
func (v view) correction(p settings.Parameter) string {
	level, name := v.Settings.Level(p), p.Setting()
	switch definition, known := settings.Lookup(name); {
	case !strings.HasSuffix(p.Name, fmt.Sprintf("/%v/%s", level, name)) || strings.HasPrefix(string(name), "-"):
		return "aws ssm delete-parameter --name " + p.Name
	case !known || !definition.AllowedAt(level) || p.Secure:
		return fmt.Sprintf("nodetend unset %v %s", level, name)
	}
	return fmt.Sprintf("nodetend set %v %s=VALUE", level, name)
}

// unfinished finds what nodetend itself has left half done.
func (v view) unfinished() (problems []Problem) {
	const longestApply = 15 * time.Minute
	for _, p := range v.Settings.Sources(settings.Paused) {
		if v.Settings.Enroll && settings.Applying(p.Value) && v.Now.Sub(p.Modified) > longestApply {
			problems = append(problems,
				decision.NewProblem(Blocked, "An apply was cut off, and has left %s holding all work", p.Name).Run("apply FILE"))
		}
	}
	switch left := v.after.Removal; {
	case v.after.Operation != nil || left.Active():
	case left.Cordoned && !left.RetryAt.IsZero():
		problems = append(problems,
			decision.NewProblem(Blocked, "nodetend can't reach the cluster to lift its cordons. Each sweep tries again").Run("doctor"))
	case left.Refused != nil && len(left.Protected) > 0:
		problems = append(problems, decision.NewProblem(Blocked, "%v. Each sweep tries again", left.Refused).Run("doctor"))
	}
	// The mark stays until an execution ends well, which in mid-update may be hours after the next one has taken over.
	if StepHasFailed(v.Snapshot) && v.State.Operation == nil && v.action.Step != machine.Done {
		problems = append(problems, FailedStep(v.Ref))
	}
	return problems
}

// StepHasFailed reports whether an execution has failed, and none has ended well since.
func StepHasFailed(s plan.Snapshot) bool { return s.State.Notified.Told[notice.FailureTopic] != "" }

// FailedStep is the problem of a group whose executions fail.
func FailedStep(ref group.Ref) Problem {
	return decision.NewProblem(Failed, "The last execution failed. Each sweep takes the work up again").
		Run("history %v --type step-failed", ref).Advise("Look for a right that a boundary or an organisation policy denies.")
}

// unwantedNodes finds nodes that run a denied release, or that a failed update has left.
func (v view) unwantedNodes() []Problem {
	pending, partial := v.action.Pending, v.after.History.Partial
	running, mixed := v.live.Nodegroup.Release, phrase.Count(len(partial.Nodes(v.live.ASG)), "node")
	switch {
	case pending.Ready() || v.live.Nodegroup.Status == group.Updating && v.State.Edits.Sending == nil:
	case v.Settings.Denies(running):
		return []Problem{v.denied(running, "The group runs %s, which is denied", running)}
	case !partial.In(v.live.ASG):
	case len(partial.Nodes(v.live.ASG)) == 0:
		if name := partial.Change.Release; v.Settings.Denies(name) {
			return []Problem{v.denied(name, "A failed update has left the group to launch new nodes on %s, which is denied", name)}
		}
	case partial.Survived != "":
		return []Problem{decision.NewProblem(Drifted, "EKS did not take %s back from %s", mixed, partial.Change.To).
			Run("set %v release=RELEASE", v.Ref).Advise("Update the group to another release or launch template version, or use strategy=replace.")}
	case v.Settings.Denies(partial.Change.Release):
		return []Problem{v.denied(partial.Change.Release, "A failed update has left %s on %s, which is denied", mixed, partial.Change.To)}
	case partial.Theirs && pending.Next == "":
		return []Problem{decision.NewProblem(Failed, "Someone else's update to %s failed, and has left %s on it", partial.Change.To, mixed).
			Run("history %v --type update-failed", v.Ref).Advise("Fix the cause, and start that update again.")}
	}
	return nil
}

func (v view) denied(name, format string, args ...any) Problem {
	p, back := decision.NewProblem(Drifted, format, args...), v.action.Pending
	switch {
	case back.Change.Backward:
	case EarlierRelease(v.Snapshot, v.live.Nodegroup, name) == "":
		return p.Run("set %v release=RELEASE", v.Ref).Advise("No earlier release of this group is known, so choose one that is not denied:")
	default:
		return p.Run("rollback %s", name)
	}
	p.Detail = back.String()
	for _, pause := range v.Settings.Sources(settings.Paused) {
		if settings.Holds(pause.Value) > 0 {
			return p.Run("set %v paused=off", v.Settings.Level(pause)).Advise("A pause holds a rollback too. The denied release is not taken again.")
		}
	}
	if stateOfHold(back) != "" {
		return p.Run("plan %v", v.Ref)
	}
	return p.Run("watch %s", v.Ref.Cluster)
}
