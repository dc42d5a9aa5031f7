package world

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/invariant"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/states"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// blindSpot is how long a raise may go unseen by a step that has read the ASG
// and is about to write it, with the SDK's retries. AWS has no conditional write to close it.
const blindSpot = report.Seconds(10 * time.Second)

// record gathers the evidence on which the invariants are judged.
func (w *World) record() invariant.Record {
	r := invariant.Record{Now: time.Duration(w.now()), Executions: w.executions(), Denied: w.journal.denied}
	for _, f := range w.Lambda.Failures() {
		if !w.journal.blame.explains(f.Invocation) {
			r.Undelivered = append(r.Undelivered, fmt.Sprintf("%s: %s: %s", f.Caller.Function, f.Err.Type, f.Err.Message))
		}
	}
	leased := w.leased()
	for _, g := range w.fleet.groups {
		entry := invariant.Group{
			Name: g.name, Writes: g.writes, Leased: leased[g.name], DisturbedAt: time.Duration(w.disturbedAt(g)), DrainTimeout: w.drainTimeout(g),
		}
		// Protection has to stay for as long as nodetend is shut out from lifting its cordons.
		if w.clusterOf(g).Access == kubernetes.Granted || g.cordoned(kubernetes.Client) == 0 {
			kept, _ := g.keptInStandby()
			entry.Protected = g.protected() - g.protectedAtLaunch() - max(kept, w.keptByParkedSwitch(g))
		}
		r.Groups = append(r.Groups, entry)
	}
	return r
}

func (w *World) executions() []invariant.Execution {
	var all []invariant.Execution
	struck := w.journal.blame.lastStruck()
	for _, e := range w.States.Executions() {
		execution := invariant.Execution{
			Name: e.Name, Group: cmp.Or(w.journal.wroteTo[e.Name], readPayload([]byte(e.Input)).Group),
			StartedAt: time.Duration(w.since(e.Started)), EndedAt: time.Duration(w.now()), Running: e.Status == states.Running,
			Provoked: w.journal.blame.provoked[e.Name],
		}
		if !execution.Running {
			execution.EndedAt = time.Duration(w.since(e.Stopped))
		}
		if at, ok := struck[e.Name]; ok {
			execution.StruckAt = new(time.Duration(w.since(at)))
		}
		if e.Status == states.Failed || e.Status == states.TimedOut {
			execution.Failure = e.Error + ": " + e.Cause
		}
		all = append(all, execution)
	}
	return all
}

// disturbedAt is the last time that anything happened which might give nodetend work on a group.
func (w *World) disturbedAt(g *group) report.Seconds {
	if slices.ContainsFunc(g.updates, func(u *rollout) bool { return u.Status == eks.InProgress }) {
		return w.now()
	}
	last := max(g.changedAt, w.journal.disturbedAt)
	for _, load := range g.workloads {
		if n := len(load.readyLog); n > 0 {
			last = max(last, load.readyLog[n-1].At)
		}
	}
	return last
}

func (w *World) drainTimeout(g *group) time.Duration {
	var timeout scenario.Duration
	if timeout.UnmarshalText([]byte(w.setting(g.name, "drain-timeout"))) != nil {
		return 15 * time.Minute
	}
	return time.Duration(timeout)
}

// guarded reports whether nodetend must drain what it removes: drain is on, or was when the work in hand began.
func (w *World) guarded(g *group) bool {
	u, r := g.updating(), g.replacing()
	return w.draining(g) || u != nil && u.drained || r != nil && r.drained || g.cordoned(kubernetes.Client) > 0
}

// recordClusterWrite counts a cordon or an eviction among the writes that only one execution may make at a time.
func (w *World) recordClusterWrite(x wire.Exchange, in *kubernetes.Request) {
	if in.Node != nil && (in.Cordoned || in.Uncordoned || in.Evicted) {
		g := w.fleet.byName[in.Node.Pool]
		g.writes = append(g.writes, invariant.Write{At: time.Duration(w.now()), Execution: x.Caller.Execution})
		w.recordMarked(g, in.Marked...)
		w.followPair(g)
	}
}

func (g *group) protected() int {
	count := 0
	for i := range g.states {
		if i.Protected && i.Live() {
			count++
		}
	}
	return count
}

// protectedAtLaunch counts the protected instances that are no leftover of nodetend's.
func (g *group) protectedAtLaunch() int {
	count := 0
	for i := range g.states {
		if i.ProtectedAtLaunch && i.Live() {
			count++
		}
	}
	return count
}

func (w *World) recordWrite(g *group, x wire.Exchange, input report.WriteInput) {
	write := invariant.Write{At: time.Duration(w.now()), Execution: x.Caller.Execution, Shrink: w.journal.shrink}
	switch {
	case x.Call.Action == "ec2:CreateLaunchTemplateVersion":
		g.halfNamed(input.Nodegroup).judgeVersion(&g.removals)
	case x.Call.Action == "autoscaling:SetInstanceProtection":
		if !*input.Protected && g.exposed(g.halfNamed(input.Nodegroup)) {
			g.removals.Exposed = append(g.removals.Exposed, write.At)
		}
	case g.replacing() != nil, !g.paired() && len(g.halves()) != 1: // sizes are then moved for the replacement's sake
	case g.halfNamed(input.Nodegroup) == g.standby:
	case x.Call.Action == "eks:UpdateNodegroupConfig":
		write.Edits = w.editsCarried(g, sizeEdit(input))
	}
	// An entry's bound may also go straight to the ASG, or come during a switch.
	if write.Edits == nil && (w.inEntries(g, "min", input.Min) || w.inEntries(g, "max", input.Max) || w.raisesOverABatch(g, x, input)) {
		g.scheduledCalls++
	}
	g.writes = append(g.writes, write)
	w.journal.shrink, w.journal.wroteTo[x.Caller.Execution] = nil, g.name
}

// exposed reports whether a scale-in of a half could leave it only the nodes that nodetend has cordoned.
func (g *group) exposed(h *half) bool {
	cordoners := map[kubernetes.Party]bool{}
	for i := range g.states {
		switch {
		case !i.Live() || g.halfOf(i.Group) != h:
		case i.Protected:
			return false
		case g.nodes[i] != nil:
			cordoners[g.nodes[i].CordonedBy] = true
		}
	}
	return cordoners[kubernetes.Client] && cordoners[""]
}

// editsCarried finds the size parameters whose values a call sends, leaving out
// those that have another cause: a desired that moves to fit new bounds, and reverted drift.
func (w *World) editsCarried(g *group, sent autoscaling.Edit) []invariant.Edit {
	live := g.current().ASG.Sizes()
	to, reverts := sent.Over(live), strings.EqualFold(w.setting(g.name, "drift"), "revert")
	scheduled := len(w.entryWords(g)) > 0
	var edits []invariant.Edit
	for _, size := range []struct {
		name    string
		sent    *int
		live    int
		excused bool
	}{
		{"min", sent.Min, live.Min, reverts},
		{"desired", sent.Desired, live.Desired, live.Desired < to.Min || live.Desired > to.Max},
		{"max", sent.Max, live.Max, reverts},
	} {
		p, _ := w.SSM.Get(w.parameterName(g.name, size.name))
		value, err := strconv.ParseFloat(strings.TrimLeft(bare(p.Value), "= "), 64)
		// An entry may give the very number that the parameter has.
		fromEntry := w.inEntries(g, size.name, size.sent)
		if err == nil && size.sent != nil && float64(*size.sent) == value && !fromEntry {
			id := fmt.Sprintf("%s as written at %v (era %d)", p.Name, time.Duration(w.since(p.Modified)), w.era(g))
			edits = append(edits, invariant.Edit{ID: id, Changed: size.live != *size.sent && !size.excused})
		} else if scheduled && size.sent != nil {
			g.scheduledCalls++
		}
	}
	return edits
}

func (w *World) entryWords(g *group) []string {
	return strings.Fields(strings.ReplaceAll(w.setting(g.name, "schedule")+" "+w.setting(g.name, "override"), ";", " "))
}

// inEntries reports whether a size is sent with a number that one of the group's entries gives it.
func (w *World) inEntries(g *group, size string, sent *int) bool {
	return sent != nil && slices.Contains(w.entryWords(g), fmt.Sprintf("%s=%d", size, *sent))
}

// raisesOverABatch reports whether a write to the ASG has no size but an entry's max, with the extra nodes of a batch on top.
func (w *World) raisesOverABatch(g *group, x wire.Exchange, input report.WriteInput) bool {
	if x.Call.Action != "autoscaling:UpdateAutoScalingGroup" || input.Max == nil || input.Desired != nil {
		return false
	}
	for extra := 1; extra <= g.inService; extra++ {
		if w.inEntries(g, "max", new(*input.Max-extra)) {
			return true
		}
	}
	return false
}

// era counts the events after which a size may rightly be sent again: the table
// lost, the group made anew, a size call that failed, an update, which may need repair, and a schedule's own size.
func (w *World) era(g *group) int {
	era := w.journal.tablesLost + len(g.nodegroups) + len(g.updates) + g.scheduledCalls
	for _, ng := range g.nodegroups {
		for _, u := range ng.Updates() {
			if u.Status == eks.Failed {
				era++
			}
		}
	}
	return era
}

// describeShrink works out what the group needs: what it had before the update,
// less what others have removed, or what it has now without the surge if that is more.
func (w *World) describeShrink(u *rollout, r autoscaling.Resize) *invariant.Shrink {
	needed := u.Before.Desired - u.givenUp
	if u.raisedAt == nil || w.now()-*u.raisedAt > blindSpot {
		needed = max(needed, r.From.Desired-u.Surplus())
	}
	return &invariant.Shrink{Update: u.ID, OldListed: r.Group.Count(u.Old), Desired: r.To.Desired, Needed: min(needed, r.From.Desired)}
}

// leased returns the groups that have a lease: an item whose keys spell out "cluster/group/lease".
func (w *World) leased() map[string]bool {
	groups := map[string]bool{}
	for _, table := range w.tables() {
		for _, item := range w.DynamoDB.Items(table.Name) {
			if match := leaseKey.FindStringSubmatch(item.Text(table.PartitionKey) + "/" + item.Text(table.SortKey)); match != nil {
				groups[match[1]] = true
			}
		}
	}
	return groups
}

var leaseKey = regexp.MustCompile(`([\w-]+/[\w-]+)/lease$`)
