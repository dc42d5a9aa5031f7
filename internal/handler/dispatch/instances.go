package dispatch

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/store"
)

// mostPerBatch bounds the reads that launches can cause. The sweep comes to the other groups.
const mostPerBatch = 5

// instances looks at the groups whose ASGs have launched or terminated something. Most of that is of no concern,
// which shows in the table before EKS or Parameter Store is asked.
func (v *visit) instances(ctx context.Context, names []string) error {
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool {
		if _, known := v.nodegroupOf[name]; !known {
			return false
		}
		_, record, err := v.groupOf(ctx, name)
		return err == nil && !wantsLook(record)
	})
	asgs, failure := v.ASG.Named(ctx, names)
	var changed, others []string
	for _, asg := range asgs {
		v.nodegroupOf[asg.Name] = group.Ref{Cluster: asg.Tags[group.ClusterTag], Name: asg.Tags[group.NodegroupTag]}
		_, record, err := v.groupOf(ctx, asg.Name)
		switch before := record.State.Baseline.Shape; {
		case err != nil || !wantsLook(record):
			failure = errors.Join(failure, err)
		case asg.Template != before.Template || asg.Sizes.Max != before.Sizes.Max:
			changed = append(changed, asg.Name) // Someone else's update shows in these first.
		case record.State.Working() || !record.State.Baseline.Describes(asg):
			others = append(others, asg.Name)
		}
	}
	names = slices.Concat(changed, others)
	for _, name := range names[:min(len(names), mostPerBatch)] {
		ref, _, _ := v.groupOf(ctx, name) // It has been read.
		v.look.Assume(ref, group.Match{Names: []string{v.nodegroupOf[name].Name}})
		_, err := v.tend(ctx, ref)
		failure = errors.Join(failure, err)
	}
	return failure
}

// wantsLook leaves out a group that an execution has. An update sends hundreds of events, and its execution is looking anyway.
func wantsLook(record store.Record) bool {
	stored := record.State.Baseline
	return stored.Shape.ASG != "" && record.Lease == nil && (!stored.Unenrolled || record.State.Working())
}

// groupOf finds the group that a sweep or an edit has seen with an ASG. The record is empty if there is none.
func (v *visit) groupOf(ctx context.Context, asg string) (group.Ref, store.Record, error) {
	ref := v.nodegroupOf[asg]
	if ref.Cluster == "" || ref.Name == "" {
		return ref, store.Record{}, nil
	}
	if record, err := v.look.Record(ctx, ref); err != nil || record.State.Baseline.Shape.ASG != "" {
		return ref, record, err
	}
	// The settings of a group with a generated name are under another.
	records, err := v.look.ClusterRecords(ctx, ref.Cluster)
	for _, ref := range slices.SortedFunc(maps.Keys(records.Groups), group.Ref.Compare) {
		if record := records.Groups[ref]; record.State.Baseline.Shape.ASG == asg {
			return ref, record, nil
		}
	}
	return ref, store.Record{}, err
}
