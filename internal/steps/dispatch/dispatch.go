// Package dispatch turns events into executions. An event is only a cue to look:
// what is done comes from a fresh read, and most looks end here with nothing to do.
package dispatch

import (
	"cmp"
	"context"
	"log/slog"
	"strings"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud/executions"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/rules/release"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/steps"
)

type handler struct {
	*observe.Reader
	executions *executions.Client
	log        *slog.Logger
}

// New returns the handler of the dispatch function.
func New(rt steps.Runtime) lambda.Handler {
	reader := observe.NewReader(rt.AWS, rt.Root(), rt.Table(), rt.Now)
	reader.Rights = rt.Rights()
	return steps.Handler(handler{reader, executions.New(rt.AWS, rt.Getenv("NODETEND_STATE_MACHINE")), rt.Log}.dispatch)
}

// cue is the little that is read of an event, or the payload of an execution that hands over.
type cue struct {
	steps.Payload

	Source string `json:"source"`
	Detail struct {
		names
		Request names           `json:"requestParameters"`
		ASG     string          `json:"AutoScalingGroupName"`
		Channel release.Channel `json:"channel"`
	} `json:"detail"`
}

type names struct {
	// Name is a parameter's or, in CloudTrail's record of an EKS call, the cluster's.
	Name      string `json:"name"`
	Cluster   string `json:"clusterName"`
	Nodegroup string `json:"nodegroupName"`
}

// Summary is the function's answer.
type Summary struct {
	Groups  int `json:"groups"`  // looked at
	Started int `json:"started"` // executions
	Skipped int `json:"skipped"` // groups whose look failed, until the next sweep
}

// A visit is the handling of one cue.
type visit struct {
	handler
	look *observe.Look
	// edited makes a running execution look again before it ends.
	edited bool
	// fleetSize is known once a sweep of every cluster has counted it.
	fleetSize int
	summary   Summary
}

func (h handler) dispatch(ctx context.Context, c cue) (Summary, error) {
	v := &visit{handler: h, look: h.Look(), edited: c.Source == "aws.ssm"}
	var err error
	switch detail := c.Detail; {
	case c.Owner != "":
		err = v.handOver(ctx, c.Payload)
	case c.Source == "aws.ssm":
		err = v.parameter(ctx, detail.Name)
	case c.Source == "aws.autoscaling":
		err = v.instance(ctx, detail.ASG)
	case c.Source == "aws.eks":
		err = v.nodegroup(ctx, cmp.Or(detail.Request.Name, detail.Request.Cluster, detail.Cluster), cmp.Or(detail.Request.Nodegroup, detail.Nodegroup))
	case detail.Channel != release.Channel{}:
		err = v.release(ctx, detail.Channel)
	default:
		err = v.sweep(ctx, "")
	}
	return v.summary, err
}

func (v *visit) parameter(ctx context.Context, name string) error {
	switch ref := settings.Owner(v.Root, name); {
	case !strings.HasPrefix(name, v.Root+"/"):
		return nil
	case ref == group.Fleet:
		return v.sweep(ctx, "")
	case ref.IsScope():
		return v.sweep(ctx, ref.Cluster)
	default:
		return v.tend(ctx, ref)
	}
}

// instance finds the group by its ASG's tags. The ASG's name can't be parsed for it.
func (v *visit) instance(ctx context.Context, name string) error {
	found, err := v.look.DescribeASG(ctx, name)
	if err != nil {
		return err
	}
	return v.nodegroup(ctx, found.Tags[group.ClusterTag], found.Tags[group.NodegroupTag])
}

func (v *visit) nodegroup(ctx context.Context, cluster, name string) error {
	if cluster == "" || name == "" {
		return nil
	}
	nodegroup, err := v.look.Nodegroup(ctx, cluster, name)
	ref, ok := nodegroup.Ref(cluster)
	if err != nil || !ok {
		return err
	}
	// An update sends hundreds of these, and its execution is looking anyway.
	record, err := v.look.Record(ctx, ref)
	if err != nil || record.Lease != nil {
		return err
	}
	s, err := v.look.Settings(ctx, ref)
	if err != nil || !observe.Concerns(s, record) {
		return err
	}
	v.look.Assume(ref, group.Match{Names: []string{name}})
	return v.tend(ctx, ref)
}
