package dispatch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-lambda-go/events"

	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/store"
)

// mostPerBatch bounds the reads that launches can cause. The sweep comes to the other groups.
const mostPerBatch = 5

// instanceChange is Auto Scaling's event.
type instanceChange struct {
	Source handler.Label `json:"source"`
	Detail struct {
		ASG string `json:"AutoScalingGroupName"`
	} `json:"detail"`
}

func (p *pass) instancesChanged(ctx context.Context, batch events.SQSEvent) error {
	var asgs []string
	for _, message := range batch.Records {
		var c instanceChange
		if err := json.Unmarshal([]byte(message.Body), &c); err != nil {
			return fmt.Errorf("reading a message: %w", err)
		}
		if c.Source != handler.FromAutoScaling {
			return fmt.Errorf("the message %s is no event of Auto Scaling's", message.MessageId)
		}
		asgs = append(asgs, c.Detail.ASG)
	}
	return p.instances(ctx, asgs)
}

// instances reads the groups whose ASGs have launched or terminated something. Most of that is of no concern,
// which shows in the table before EKS or Parameter Store is asked.
func (p *pass) instances(ctx context.Context, names []string) error {
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool {
		if _, known := p.nodegroupOf[name]; !known {
			return false
		}
		_, record, err := p.groupOf(ctx, name)
		return err == nil && !worthReading(record)
	})
	asgs, failure := p.ASG.Named(ctx, names)
	var changed, others []string
	for _, asg := range asgs {
		p.nodegroupOf[asg.Name] = group.Ref{Cluster: asg.Tags[group.ClusterTag], Name: asg.Tags[group.NodegroupTag]}
		_, record, err := p.groupOf(ctx, asg.Name)
		switch before := record.State.Baseline.Shape; {
		case err != nil || !worthReading(record):
			failure = errors.Join(failure, err)
		case asg.Template != before.Template || asg.Sizes.Max != before.Sizes.Max:
			changed = append(changed, asg.Name) // Someone else's update shows in these first.
		case record.State.Working() || !record.State.Baseline.Describes(asg):
			others = append(others, asg.Name)
		}
	}
	names = slices.Concat(changed, others)
	for _, name := range names[:min(len(names), mostPerBatch)] {
		ref, _, _ := p.groupOf(ctx, name) // It has been read.
		p.View.Assume(ref, group.Match{Names: []string{p.nodegroupOf[name].Name}})
		_, err := p.Check(ctx, ref)
		failure = errors.Join(failure, err)
	}
	return failure
}

// worthReading leaves out a group that an execution has. An update sends hundreds of events, and its execution is looking anyway.
func worthReading(record store.Record) bool {
	stored := record.State.Baseline
	return stored.Shape.ASG != "" && record.Lease == nil && (!stored.Unenrolled || record.State.Working())
}

// groupOf finds the group that a sweep or an edit has seen with an ASG. The record is empty if there is none.
func (p *pass) groupOf(ctx context.Context, asg string) (group.Ref, store.Record, error) {
	ref := p.nodegroupOf[asg]
	if ref.Cluster == "" || ref.Name == "" {
		return ref, store.Record{}, nil
	}
	if record, err := p.View.Record(ctx, ref); err != nil || record.State.Baseline.Shape.ASG != "" {
		return ref, record, err
	}
	// The settings of a group with a generated name are under another.
	records, err := p.View.ClusterRecords(ctx, ref.Cluster)
	for _, ref := range slices.SortedFunc(maps.Keys(records.Groups), group.Ref.Compare) {
		if record := records.Groups[ref]; record.State.Baseline.Shape.ASG == asg {
			return ref, record, nil
		}
	}
	return ref, store.Record{}, err
}
