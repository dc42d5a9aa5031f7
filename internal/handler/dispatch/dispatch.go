// Package dispatch turns events into executions. An event is only a cue to look:
// what is done comes from a fresh read, and most looks end here with nothing to do.
package dispatch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/cloud/executions"
	"github.com/nodetend/nodetend/internal/cloud/metrics"
	"github.com/nodetend/nodetend/internal/cloud/queue"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/hub"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan/sweep"
	"github.com/nodetend/nodetend/internal/settings"
)

type function struct {
	*observe.Reader
	executions *executions.Client
	queue      *queue.Client
	sweeps     handler.Sweeps
	metrics    metrics.Writer
	publisher  *hub.Publisher // nil with no hub
	log        *slog.Logger
	// nodegroupOf has the node group of each ASG that has been described. That never changes, so a warm function keeps it.
	nodegroupOf map[string]group.Ref
}

// New returns the handler of the dispatch function.
func New(rt handler.Runtime) lambda.Handler {
	reader := observe.NewReader(cloud.Counting(rt.AWS), rt.Root(), rt.Table(), rt.Now)
	reader.Rights = rt.Rights()
	if err := reader.Join(rt.AWS, rt.Site(), rt.Hub()); err != nil {
		rt.Log.Error("going on without the hub", "error", err)
	}
	stateMachine := rt.Getenv("NODETEND_STATE_MACHINE")
	h := function{
		Reader: reader, executions: executions.New(rt.AWS, stateMachine), queue: queue.New(rt.AWS, rt.Getenv("NODETEND_SWEEP_QUEUE")),
		sweeps: rt.Sweeps(), metrics: rt.Metrics(), log: rt.Log, nodegroupOf: map[string]group.Ref{},
	}
	if reader.Hub != nil {
		h.publisher = reader.Hub.Publisher(rt.Getenv("NODETEND_ACCOUNT"), rt.Site(), stateMachine)
	}
	return handler.Handler(h.dispatch)
}

// cue is the little that is read of an event, a message of the sweep queue, or the payload of an execution that hands over.
type cue struct {
	machine.Payload
	queued

	// Records are a batch from a queue. Each body is a cue.
	Records []struct {
		Body string `json:"body"`
	} `json:"Records"`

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
	// Queued counts the messages that were sent to the sweep queue.
	Queued int `json:"queued,omitempty"`
}

// A visit is the handling of one cue.
type visit struct {
	function
	look *observe.View
	// edited makes a running execution look again before it ends.
	edited bool
	// event is the edit, if it is to one group's own parameter.
	event settings.Event
	// part is the visit's part of a sweep, if it has one.
	part sweep.Part
	// fleetSize is known once a sweep of every cluster has counted it.
	fleetSize int
	// hubTrouble is why that sweep could not report to the hub.
	hubTrouble string
	// began is before the look's first read.
	began time.Time
	// timers are the names of those that the visit has set.
	timers  map[string]bool
	summary *Summary
}

func (h function) dispatch(ctx context.Context, c cue) (summary Summary, err error) {
	cues := []cue{c}
	if c.Records != nil {
		cues = make([]cue, len(c.Records))
		for i, record := range c.Records {
			if err := json.Unmarshal([]byte(record.Body), &cues[i]); err != nil {
				return summary, fmt.Errorf("reading a message: %w", err)
			}
		}
	}
	var asgs []string
	for _, c := range cues {
		if c.Source == "aws.autoscaling" {
			asgs = append(asgs, c.Detail.ASG)
		} else {
			err = errors.Join(err, h.visit(&summary).serve(ctx, c))
		}
	}
	if len(asgs) > 0 {
		err = errors.Join(err, h.visit(&summary).instances(ctx, asgs))
	}
	return summary, err
}

func (h function) visit(summary *Summary) *visit {
	return &visit{function: h, look: h.NewView(), began: h.Now().UTC(), timers: map[string]bool{}, summary: summary}
}

func (v *visit) serve(ctx context.Context, c cue) (err error) {
	switch detail := c.Detail; {
	case c.Ask != nil:
		err = v.answer(ctx, *c.Ask)
	case c.Part != nil && v.outdated(c.Part.Due):
		v.log.WarnContext(ctx, "skipped until the next sweep", "clusters", c.Part.Clusters, "error", "the queue brought them too late")
	case c.Part != nil:
		_, err = v.lookAt(ctx, *c.Part)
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
	case c.Source == "aws.eks":
		err = v.nodegroup(ctx, cmp.Or(detail.Request.Name, detail.Request.Cluster, detail.Cluster),
			cmp.Or(detail.Request.Nodegroup, detail.Nodegroup))
	case detail.Channel != release.Channel{}:
		err = v.ask(ctx, group.Fleet)
	case detail.Group != "":
		v.publishGroup(ctx, detail.Group)
	default:
		err = v.sweep(ctx)
	}
	return err
}

func (v *visit) parameter(ctx context.Context, event settings.Event) (err error) {
	switch ref := settings.Owner(v.Root, event.Name); {
	case !strings.HasPrefix(event.Name, v.Root+"/"):
		return nil
	case ref.IsScope():
		err = v.defaults(ctx, ref, event)
	default:
		v.edited, v.event = true, event
		_, err = v.tend(ctx, ref)
		err = errors.Join(err, v.setTimer(ctx, ref))
	}
	// This comes last, so that it never delays the edit itself.
	v.recordEdit(ctx, event)
	return err
}

// defaults asks for a look at every group that a default reaches. If the read is too early, Lambda's retry a minute later makes up for it.
func (v *visit) defaults(ctx context.Context, scope group.Ref, event settings.Event) error {
	read, err := v.look.Settings(ctx, scope)
	if err != nil {
		return err
	} else if event.Unseen(v.Now(), read) {
		return fmt.Errorf("%w: Parameter Store does not show the edit of %s yet", cloud.ErrContended, event.Name)
	}
	return v.ask(ctx, scope)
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
	// An execution that has the group is looking anyway.
	record, err := v.look.Record(ctx, ref)
	if err != nil || record.Lease != nil {
		return err
	}
	s, err := v.look.Settings(ctx, ref)
	if err != nil || !observe.Concerns(s, record) {
		return err
	}
	v.look.Assume(ref, group.Match{Names: []string{name}})
	_, err = v.tend(ctx, ref)
	return err
}
