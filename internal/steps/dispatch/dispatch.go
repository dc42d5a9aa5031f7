// Package dispatch turns events into executions. An event is only a cue to look:
// what is done comes from a fresh read, and most looks end here with nothing to do.
package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/cloud/executions"
	"github.com/nodetend/nodetend/internal/cloud/store"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/steps"
)

type handler struct {
	*observe.Reader
	executions *executions.Client
	publisher  *store.Publisher // nil with no hub
	log        *slog.Logger
}

// New returns the handler of the dispatch function.
func New(rt steps.Runtime) lambda.Handler {
	reader := observe.NewReader(rt.AWS, rt.Root(), rt.Table(), rt.Now)
	reader.Rights = rt.Rights()
	if err := reader.Join(rt.AWS, rt.Site(), rt.Hub()); err != nil {
		rt.Log.Error("going on without the hub", "error", err)
	}
	stateMachine := rt.Getenv("NODETEND_STATE_MACHINE")
	h := handler{Reader: reader, executions: executions.New(rt.AWS, stateMachine), log: rt.Log}
	if reader.Hub != nil {
		h.publisher = reader.Hub.Publisher(rt.Getenv("NODETEND_ACCOUNT"), rt.Site(), stateMachine)
	}
	return steps.Handler(h.dispatch)
}

// cue is the little that is read of an event, or the payload of an execution that hands over.
type cue struct {
	machine.Payload

	Source string    `json:"source"`
	Time   time.Time `json:"time"`
	Detail struct {
		names
		Request names           `json:"requestParameters"`
		ASG     string          `json:"AutoScalingGroupName"`
		Channel release.Channel `json:"channel"`
		// Group is a notice's.
		Group     string `json:"group"`
		Operation string `json:"operation"`
		// Exception is set if the write that the event tells of has failed.
		Exception string `json:"exception"`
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
	// event is the edit, if it is to one group's own parameter.
	event settings.Event
	// fleetSize is known once a sweep of every cluster has counted it.
	fleetSize int
	// hubTrouble is why that sweep could not report to the hub.
	hubTrouble string
	// began is before the look's first read.
	began time.Time
	// timers are the names of those that the visit has set.
	timers  map[string]bool
	summary Summary
}

func (h handler) dispatch(ctx context.Context, c cue) (Summary, error) {
	v := &visit{handler: h, look: h.Look(), began: h.Now().UTC(), edited: c.Source == "aws.ssm", timers: map[string]bool{}}
	var err error
	switch detail := c.Detail; {
	case !c.WakeAt.IsZero():
		err = v.wake(ctx, c.Group.Cluster)
	case c.Owner != "":
		err = v.handOver(ctx, c.Payload)
	case c.Source == "aws.ssm" && detail.Exception != "":
	case c.Source == "aws.ssm":
		event := settings.Event{Name: detail.Name, Deleted: detail.Operation == "Delete"}
		// A label is put on a version that is already there, so there is no write to wait for.
		if detail.Operation != "LabelParameterVersion" {
			event.At = c.Time
		}
		err = v.parameter(ctx, event)
	case c.Source == "aws.autoscaling":
		err = v.instance(ctx, detail.ASG)
	case c.Source == "aws.eks":
		err = v.nodegroup(ctx, cmp.Or(detail.Request.Name, detail.Request.Cluster, detail.Cluster),
			cmp.Or(detail.Request.Nodegroup, detail.Nodegroup))
	case detail.Channel != release.Channel{}:
		err = v.release(ctx, detail.Channel)
	case detail.Group != "":
		v.publishGroup(ctx, detail.Group)
	default:
		err = v.sweep(ctx)
	}
	return v.summary, err
}

func (v *visit) parameter(ctx context.Context, event settings.Event) (err error) {
	switch ref := settings.Owner(v.Root, event.Name); {
	case !strings.HasPrefix(event.Name, v.Root+"/"):
		return nil
	case ref.IsScope():
		err = v.defaults(ctx, ref, event)
	default:
		v.event = event
		err = errors.Join(v.tend(ctx, ref), v.setTimer(ctx, ref))
	}
	// This comes last, so that it never delays the edit itself.
	v.recordEdit(ctx, event)
	return err
}

// defaults looks at every group that a default reaches. If the read is too early, Lambda's retry a minute later makes up for it.
func (v *visit) defaults(ctx context.Context, scope group.Ref, event settings.Event) error {
	cluster := scope.Cluster
	if scope == group.Fleet {
		cluster = ""
	}
	if err := v.look.Prefetch(ctx, cluster); err != nil {
		return err
	}
	read, err := v.look.Settings(ctx, scope)
	if err != nil {
		return err
	} else if event.Unseen(v.Now(), read) {
		return fmt.Errorf("%w: Parameter Store does not show the edit of %s yet", cloud.ErrContended, event.Name)
	}
	return v.sweepSurveyed(ctx, cluster)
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
