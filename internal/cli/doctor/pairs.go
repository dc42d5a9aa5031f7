package doctor

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/state"
)

const pairCheck = "pairs"

// pairs finds a pair that could not switch, before a release needs it to, and the standbys that a deleted stack has left hidden.
func (e *checker) pairs(ctx context.Context) (findings []Finding, err error) {
	if e.Stack == nil {
		return e.leftStandbys(ctx)
	}
	for _, s := range e.subjects {
		switch halves, paired := s.Halves(); {
		case !paired:
		case halves.Standby.Nodegroup.Name == "":
			findings = append(findings, found(Problem, "%v has strategy=pair, and not exactly one standby.", s.Ref).
				fix("create a second node group at min and desired 0, with the tag %s=%s", group.NameTag, s.Ref.Name))
		case halves.Standby.Trouble() != "":
			findings = append(findings, found(Problem, "The standby of %v can't be used: %s.", s.Ref, halves.Standby.Trouble()).
				fix("%s", halves.Standby.Remedy()))
		}
	}
	return findings, nil
}

func (e *checker) leftStandbys(ctx context.Context) (findings []Finding, err error) {
	tables, err := e.tables(ctx)
	for _, table := range tables {
		records, failure := table.Groups(ctx, "")
		err = errors.Join(err, failure)
		for _, ref := range slices.SortedFunc(maps.Keys(records.Groups), group.Ref.Compare) {
			more, failure := e.leftStandby(ctx, ref, records.Groups[ref].State.Standby)
			findings, err = append(findings, more...), errors.Join(err, failure)
		}
	}
	return findings, err
}

func (e *checker) leftStandby(ctx context.Context, ref group.Ref, standby state.Standby) ([]Finding, error) {
	if standby.Name == "" {
		return nil, nil
	}
	nodegroup, err := e.EKS.Nodegroup(ctx, ref.Cluster, standby.Name)
	if err != nil || nodegroup.ASG == "" {
		return nil, err
	}
	asg, err := e.ASG.Describe(ctx, nodegroup.ASG)
	if err != nil || !asg.IsStandby() {
		return nil, err
	}
	f := found(Problem, "%s, the standby of %v, is still hidden from Cluster Autoscaler.", standby.Name, ref).fix("nodetend doctor --fix")
	f.Repair = func(ctx context.Context) (Finding, error) {
		if err := e.ASG.SetProtection(ctx, asg.Name, asg.MembersAmong(standby.Removal.Protected), false); err != nil {
			return Finding{}, err
		}
		outcome, err := e.ASG.Retag(ctx, machine.Order{ASG: asg.Name, Tags: asg.AsInUse(asg)})
		after := found(Fixed, "%s is an ordinary node group again.", standby.Name)
		if outcome.Denied() {
			after = found(Problem, "AWS refused to change the tags of %s: %s.", asg.Name, outcome.Message)
		}
		after.Check = pairCheck
		return after, err
	}
	if standby.Removal.Cordoned {
		return []Finding{f, found(Note, "%s may still have nodes that nodetend cordoned.", standby.Name).fix(uncordonByHand)}, nil
	}
	return []Finding{f}, nil
}
