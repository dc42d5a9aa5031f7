package doctor

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/cloud/executions"
	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/store"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

const protectionCheck = "protection"

const uncordonByHand = "kubectl uncordon each node that has the annotation " + kube.MarkAnnotation +
	", and remove any label whose value is nodetend"

// leftovers is the protection that a group's removal has set and not taken off.
type leftovers struct {
	ours  map[string][]string // instances, by ASG
	count int
	inUse bool
}

// protection goes by the table, which lists each instance before nodetend protects it.
func (e *checker) protection(ctx context.Context) ([]Finding, error) {
	tables, err := e.tables(ctx)
	if err != nil {
		return nil, err
	}
	var findings []Finding
	ours := map[string]bool{}
	for _, table := range tables {
		records, err := table.Groups(ctx, "")
		if err != nil {
			return findings, err
		}
		for _, ref := range slices.SortedFunc(maps.Keys(records.Groups), group.Ref.Compare) {
			record := records.Groups[ref]
			for _, id := range slices.Concat(record.State.Removal.Protected, record.State.Standby.Removal.Protected) {
				ours[id] = true
			}
			more, err := e.leftBy(ctx, table, ref, record)
			findings = append(findings, more...)
			if err != nil {
				return findings, err
			}
		}
	}
	findings = orElse(findings, "nodetend has left none behind.")
	for _, s := range e.subjects {
		live, _ := s.Subject()
		others := group.IDs(live.ASG.Where(func(i group.Instance) bool { return i.Protected && i.Counts() && !ours[i.ID] }))
		if len(others) > 0 {
			findings = append(findings, found(Note, "%v has protection that nodetend has no record of setting, and leaves alone: %s.",
				s.Ref, phrase.List(others)))
		}
	}
	return findings, nil
}

// tables are the stack's own or, when it is gone, those that it left. With --root there are
// none, since a table's stack might still be at work.
func (e *checker) tables(ctx context.Context) ([]*store.Store, error) {
	if e.Stack != nil {
		return []*store.Store{e.Store}, nil
	} else if e.NeedRoot() == nil {
		return nil, nil
	}
	names, err := e.Stacks.Tables(ctx, e.StackName())
	tables := make([]*store.Store, len(names))
	for i, name := range names {
		tables[i] = store.New(e.AWS, name)
	}
	return tables, err
}

func (e *checker) leftBy(ctx context.Context, table *store.Store, ref group.Ref, record store.Record) ([]Finding, error) {
	left, err := e.leftovers(ctx, ref, record)
	if err != nil {
		return nil, err
	}
	var findings []Finding
	switch {
	case left.count == 0:
	case left.inUse:
		findings = append(findings, inUse(ref, left))
	case record.Lease != nil && e.Stack != nil && record.State.Removal.Cordoned:
		// The drain function lifts no cordon while there is a lease.
		findings = append(findings, found(Note, "Work on %v was cut off with %s protected and others cordoned. The next sweep takes it up.",
			ref, phrase.Count(left.count, "node")))
	case e.Drainer == nil && record.State.Removal.Cordoned:
		findings = append(findings, keptProtected(ref, left, "there is no drain function to lift them"))
	default:
		f := found(Problem, "%v still has nodetend's scale-in protection on %s.", ref, phrase.Count(left.count, "node")).
			fix("nodetend doctor --fix")
		f.Repair = func(ctx context.Context) (Finding, error) {
			after, err := e.unprotect(ctx, table, ref)
			after.Check = protectionCheck
			return after, err
		}
		findings = append(findings, f)
	}
	if e.Stack == nil && record.State.Removal.Cordoned && left.count == 0 {
		findings = append(findings, found(Note, "%v may still have nodes that nodetend cordoned.", ref).fix(uncordonByHand))
	}
	if name := record.State.Replacement(); e.Stack == nil && name != "" {
		findings = append(findings, found(Note, "%v was being replaced by %s.", ref, name).fix("if both node groups exist, drain and delete one"))
	}
	return findings, nil
}

func inUse(ref group.Ref, left leftovers) Finding {
	return found(Note, "An execution at work on %v is protecting %s, and will take that off itself.", ref, phrase.Count(left.count, "node"))
}

// keptProtected is for a group whose cordons can't be lifted. With no protection, a scale-in could leave only cordoned nodes.
func keptProtected(ref group.Ref, left leftovers, why string) Finding {
	steps := []string{uncordonByHand}
	for _, name := range slices.Sorted(maps.Keys(left.ours)) {
		if len(left.ours[name]) > 0 {
			steps = append(steps, "aws autoscaling set-instance-protection --no-protected-from-scale-in --auto-scaling-group-name "+
				name+" --instance-ids "+strings.Join(left.ours[name], " "))
		}
	}
	return found(Problem, "%v keeps nodetend's protection on %s while its cordons may stand: %s.", ref, phrase.Count(left.count, "node"), why).
		fix("%s", strings.Join(steps, "; then "))
}

func (e *checker) leftovers(ctx context.Context, ref group.Ref, record store.Record) (left leftovers, err error) {
	state := record.State
	if len(state.Removal.Protected) == 0 {
		return left, nil
	}
	asgs, nodegroups := []string{state.Subject.ASG}, []string{state.Subject.Name, state.Replacement()}
	empty := func(name string) bool { return name == "" }
	for _, name := range slices.DeleteFunc(nodegroups, empty) {
		nodegroup, err := e.EKS.Nodegroup(ctx, ref.Cluster, name)
		if err != nil {
			return left, err
		}
		asgs = append(asgs, nodegroup.ASG)
	}
	left.ours = map[string][]string{}
	for _, name := range slices.DeleteFunc(asgs, empty) {
		asg, err := e.ASG.Describe(ctx, name)
		if err != nil {
			return left, err
		}
		left.ours[name] = group.IDs(asg.Where(func(i group.Instance) bool {
			return i.Protected && i.Protectable() && slices.Contains(state.Removal.Protected, i.ID)
		}))
		left.count += len(left.ours[name])
	}
	left.inUse, err = e.atWork(ctx, record.Lease)
	return left, err
}

// atWork reports whether a lease's execution is running. One that has yet to start counts too.
func (e *checker) atWork(ctx context.Context, lease *store.Lease) (bool, error) {
	if lease == nil || e.Stack == nil {
		return false, nil
	}
	status, err := executions.New(e.AWS, e.Stack.StateMachine).Status(ctx, lease.Owner)
	return status.Ended.IsZero(), err
}

// unprotect reads everything again, since a sweep may have taken the work up while the question stood.
func (e *checker) unprotect(ctx context.Context, table *store.Store, ref group.Ref) (Finding, error) {
	record, err := table.Group(ctx, ref)
	if err != nil {
		return Finding{}, err
	}
	left, err := e.leftovers(ctx, ref, record)
	if err != nil {
		return Finding{}, err
	}
	if left.inUse {
		return inUse(ref, left), nil
	}
	if record.State.Removal.Cordoned {
		outcome, err := e.Drainer.Do(ctx, ref, machine.Uncordon, machine.Order{})
		if err != nil {
			return Finding{}, err
		}
		if outcome.Result != machine.Accepted {
			return keptProtected(ref, left, phrase.Clause(outcome.Message)), nil
		}
	}
	for name, ids := range left.ours {
		if err := e.ASG.SetProtection(ctx, name, ids, false); err != nil {
			return Finding{}, err
		}
	}
	return found(Fixed, "Took the protection off %s of %v.", phrase.Count(left.count, "node"), ref), nil
}
