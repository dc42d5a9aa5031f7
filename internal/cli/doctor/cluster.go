package doctor

import (
	"context"
	"errors"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

const cordonCheck = "cordons"

// draining are the groups that need the drain function, or may still have its cordons.
func (e *checker) draining() ([]plan.Snapshot, error) {
	var groups []plan.Snapshot
	for _, s := range e.subjects {
		needsAccess := s.Settings.Drain || s.State.Removal.Cordoned
		if _, exists := s.Subject(); exists && needsAccess {
			groups = append(groups, s)
		}
	}
	if len(groups) > 0 && e.Drainer == nil {
		return nil, errors.New("the stack has no drain function; deploy it again")
	}
	return groups, nil
}

// clusterAccess has the drain function try its access entry and RBAC, once in each cluster.
func (e *checker) clusterAccess(ctx context.Context) ([]Finding, error) {
	groups, err := e.draining()
	var findings []Finding
	for i, s := range groups {
		if i > 0 && groups[i-1].Ref.Cluster == s.Ref.Cluster {
			continue
		}
		outcome, err := e.Drainer.Do(ctx, s.Ref, machine.Check, machine.Order{})
		if err != nil {
			return findings, err
		}
		findings = append(findings, accessFinding(s.Ref.Cluster, outcome))
	}
	return findings, err
}

func accessFinding(cluster string, outcome machine.Outcome) Finding {
	effect := "No node of %s can be drained: %s."
	if outcome.Result == machine.Accepted {
		return found(OK, "The drain function has all that it needs in %s.", cluster)
	} else if outcome.Cause == machine.Outdated {
		effect = "%s has an earlier release's RBAC manifest, so a pod with a volume claim keeps its node: %s."
	}
	return found(Problem, effect, cluster, phrase.Clause(outcome.Message)).fix("nodetend connect %s", cluster)
}

func (e *checker) cordons(ctx context.Context) ([]Finding, error) {
	groups, _ := e.draining() // clusterAccess has told of any error
	var findings []Finding
	inspected := 0
	for _, s := range groups {
		live, _ := s.Subject()
		outcome, err := e.Drainer.Do(ctx, s.Ref, machine.Inspect, machine.Order{Instances: group.IDs(live.ASG.Members())})
		if err != nil {
			return findings, err
		}
		if outcome.Result == machine.Accepted {
			inspected++
		}
		if cordoned := outcome.Inspection.Cordoned; len(cordoned) > 0 {
			f, err := e.cordoned(ctx, s.Ref, cordoned)
			if err != nil {
				return findings, err
			}
			findings = append(findings, f)
		}
	}
	if inspected == 0 {
		return nil, nil
	}
	return orElse(findings, "nodetend has left none behind in %s.", phrase.Count(inspected, "group")), nil
}

func (e *checker) cordoned(ctx context.Context, ref group.Ref, nodes []string) (Finding, error) {
	record, err := e.Store.Group(ctx, ref)
	if err != nil {
		return Finding{}, err
	}
	// The function refuses while there is any lease: if its execution has died, the sweep takes over.
	if record.Lease != nil {
		return found(Note, "Work on %v has %s cordoned, and lifts that itself.", ref, phrase.Count(len(nodes), "node")), nil
	}
	f := found(Problem, "%v still has nodetend's cordon on %s.", ref, phrase.List(nodes)).fix("nodetend doctor --fix")
	f.Repair = func(ctx context.Context) (Finding, error) {
		outcome, err := e.Drainer.Do(ctx, ref, machine.Uncordon, machine.Order{})
		after := found(Fixed, "In %v, %s.", ref, outcome.Message)
		if outcome.Result != machine.Accepted {
			after = found(Problem, "%v was not uncordoned: %s.", ref, phrase.Clause(outcome.Message))
		}
		after.Check = cordonCheck
		return after, err
	}
	return f, nil
}
