package connect

import (
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/store"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// planUndo takes back only what connect made, and nothing while the cluster's groups depend on it.
func planUndo(f facts) Plan {
	p := newPlan(f)
	if f.err != nil {
		p.leave(task(nil, "%v", f.err))
		return p
	}
	if f.entriesErr != nil {
		p.leave(task(nil, "could not read the access entries: %v", f.entriesErr))
		return p
	}
	drain := f.drainAt(f.scope())
	if says(drain, "on") {
		p.add(Step{Verb: Delete, parameter: drain.Name}, "%s, after which nodes are removed with no drain", drain.Name)
	}
	p.planEntriesUndo()
	p.planObjectsUndo()
	if len(p.Steps) == 0 {
		return p
	}
	obstacles := slices.Concat(stillOn(f), atWork(f, says(drain, "on")))
	if len(obstacles) > 0 {
		p = newPlan(f)
		p.Left = obstacles
	}
	return p
}

// renewed is a fresh plan if it has the steps that were agreed to, or none. Any other is not carried out.
func (p *Plan) renewed(fresh Plan) Plan {
	same := func(a, b Step) bool { return a.Verb == b.Verb && a.What == b.What }
	if len(fresh.Steps) == 0 || slices.EqualFunc(p.Steps, fresh.Steps, same) {
		return fresh
	}
	stopped := newPlan(fresh.facts)
	stopped.leave(task(nil, "the cluster changed while the question stood, so nothing was done"))
	return stopped
}

func (p *Plan) planEntriesUndo() {
	group := p.facts.manifest.group
	for _, e := range p.facts.entries {
		switch {
		case e.onlyOurs(group):
			p.add(Step{Verb: Delete, entry: &e}, "the access entry for %s", e.role)
		case e.ours && slices.Contains(e.groups, group):
			e.groups = e.without(group)
			p.add(Step{Verb: Update, entry: &e},
				"the access entry for %s, which loses the Kubernetes group %s and keeps what others added", e.role, group)
		case !e.ours && slices.Contains(p.facts.ownRoles, e.role):
			p.note("the access entry for %s stays, because connect did not create it", e.role)
		}
	}
}

func (p *Plan) planObjectsUndo() {
	f := p.facts
	sharers := f.sharers()
	if f.liveErr != nil && len(sharers) == 0 {
		p.leave(task(f.byHand.deleteObjects(), "could not look for the RBAC objects, because %v", f.liveErr))
	}
	for _, wanted := range slices.Backward(f.manifest.objects) {
		live, exists := f.live[wanted.title()]
		switch {
		case !exists:
		case !live.ours():
			p.note("%s stays, because connect did not create it", live.title())
		case len(sharers) > 0:
			p.note("%s stays, because it also serves %s", live.title(), phrase.List(sharers))
		default:
			p.add(Step{Verb: Delete, object: &live}, "%s", live.title())
		}
	}
}

// stillOn finds a drain=on that connect did not write. With no access, it would block every removal and update.
func stillOn(f facts) []Task {
	const blocks = "%s is on too, and with no access it would block every removal and update"
	var tasks []Task
	fleet := f.drainAt(group.Fleet)
	if says(fleet, "on") && !says(f.drainAt(f.scope()), "off") {
		tasks = append(tasks, task([]string{f.byHand.nodetend("set", f.name, "drain=off")}, blocks, fleet.Name))
	}
	for _, p := range f.parameters {
		owner := settings.Owner(f.root, p.Name)
		if !owner.IsScope() && p == f.drainAt(owner) && says(p, "on") {
			tasks = append(tasks, task([]string{f.byHand.nodetend("unset", owner.String(), "drain")}, blocks, p.Name))
		}
	}
	return tasks
}

// atWork finds what needs the drain function to finish. While drain is on, that is any work, and any size that waits.
func atWork(f facts, drainIsOn bool) []Task {
	var tasks []Task
	for _, ref := range slices.SortedFunc(maps.Keys(f.records), group.Ref.Compare) {
		record, status := f.records[ref], []string{f.byHand.nodetend("status", ref.String())}
		switch {
		case record.Err != nil:
			tasks = append(tasks, task(status, "the state of %v can't be read, so it may be draining", ref))
		case drains(record), drainIsOn && record.State.Working():
			tasks = append(tasks, task(status, "work on %v is under way, and needs the cluster until it ends", ref))
		case drainIsOn && record.State.Ledger.Waiting():
			tasks = append(tasks, task(status, "a size of %v is waiting, and would be applied with no drain", ref))
		}
	}
	if len(tasks) == 0 && len(f.marked) > 0 {
		tasks = append(tasks, task([]string{f.byHand.nodetend("doctor", "--fix")}, "nodetend's cordon is still on %s", phrase.List(f.marked)))
	}
	return tasks
}

// drains reports whether a group's work will call the drain function even with drain off.
func drains(record store.Record) bool {
	s := record.State
	began := func(op *state.Operation) bool { return op != nil && op.InForce(settings.Settings{}).Drain }
	return s.Standby.Removal.Unfinished() || s.Removal.Drain != nil || s.Removal.Cordoned || began(s.Operation) || began(s.Parked)
}
