// Package drain is the one function that talks to Kubernetes: it inspects nodes,
// cordons them, evicts their pods a round at a time, and uncordons them.
package drain

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud/eks"
	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/drain/scheduling"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/store"
)

type function struct {
	rt        handler.Runtime
	eks       *eks.Client
	table     *store.Store
	scheduler scheduling.Scheduler

	forExecution, forCommandLine lambda.Handler
}

// With returns what builds the drain function's handler, which asks this scheduler where pods would go.
func With(scheduler scheduling.Scheduler) func(handler.Runtime) lambda.Handler {
	return func(rt handler.Runtime) lambda.Handler { return newFunction(rt, scheduler) }
}

func newFunction(rt handler.Runtime, scheduler scheduling.Scheduler) *function {
	h := &function{rt: rt, scheduler: scheduler, eks: eks.New(rt.AWS), table: store.New(rt.AWS, rt.Table())}
	h.forExecution = handler.Actor(rt, handler.Acts{
		machine.Inspect: h.inCluster(drainer.inspect), machine.Drain: h.inCluster(drainer.drain),
		machine.Uncordon: h.inCluster(drainer.uncordon),
	})
	h.forCommandLine = handler.Handler(h.direct)
	return h
}

// Invoke takes a payload with no owner to come from the command line.
func (h *function) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	var from struct {
		Owner string `json:"owner"`
	}
	if json.Unmarshal(payload, &from) == nil && from.Owner == "" {
		return h.forCommandLine.Invoke(ctx, payload)
	}
	return h.forExecution.Invoke(ctx, payload)
}

// direct serves a caller that holds no lease, and so may remove nothing.
func (h *function) direct(ctx context.Context, p machine.Payload) (machine.Payload, error) {
	act, served := handler.Acts{
		machine.Inspect: h.inCluster(drainer.inspect), machine.Check: h.check, machine.Uncordon: h.uncordonIfIdle,
	}[p.Next]
	switch {
	case !served:
		return p, fmt.Errorf("this function does not serve the step %q without a lease", p.Next)
	case p.Group == group.Ref{}:
		return p, fmt.Errorf("the step %q needs a group", p.Next)
	}
	outcome, err := act(ctx, handler.Job{Group: p.Group, Order: p.Order})
	if refusal, ok := h.rt.NoRoute(err); ok {
		outcome = refusal
	} else if err != nil {
		return p, err
	}
	h.rt.Log.InfoContext(ctx, "invoked directly", "group", p.Group.String(), "step", p.Next, "result", outcome.Result, "answer",
		outcome.Message)
	outcome.Token = p.Order.Token
	p.Order, p.Outcome = machine.Order{}, outcome
	return p, nil
}

func (h *function) uncordonIfIdle(ctx context.Context, job handler.Job) (machine.Outcome, error) {
	idle, err := h.table.Holds(ctx, job.Group, "")
	if err != nil {
		return machine.Outcome{}, err
	} else if !idle {
		return refused("an execution is at work on %v and may need its cordons; try again when it has ended", job.Group), nil
	}
	return h.inCluster(drainer.uncordon)(ctx, job)
}

type clusterAct func(drainer, context.Context) (machine.Outcome, error)

// inCluster gives an act its connection, and turns the troubles that need a person into refusals.
func (h *function) inCluster(act clusterAct) func(context.Context, handler.Job) (machine.Outcome, error) {
	return func(ctx context.Context, job handler.Job) (machine.Outcome, error) {
		name := job.Group.Cluster
		cluster, err := h.eks.Cluster(ctx, name)
		if err != nil {
			return machine.Outcome{}, err
		} else if cluster.Endpoint == "" {
			return refused("EKS has no running cluster named %s in this Region", name), nil
		}
		token, err := kube.Token(ctx, h.rt.AWS, name)
		if err != nil {
			return machine.Outcome{}, err
		}
		api, err := kube.New(kube.Config{Endpoint: cluster.Endpoint, CA: cluster.CA, Token: token, Transport: h.rt.Kubernetes, Now: h.rt.Now})
		if err != nil {
			return machine.Outcome{}, err
		}
		defer api.Close()
		ctx, endTrial := context.WithCancel(ctx)
		defer endTrial()

		mark := strings.TrimSuffix(h.rt.Root(), "/") + "/" + job.Group.String()
		if job.Order.Standby {
			mark += standbySuffix
		}
		scope := newScope(mark, job.Order)
		scope.leaving = group.IDs(job.ASG.Where(group.Instance.Leaving))
		outcome, err := act(drainer{api: api, scheduler: h.scheduler, now: h.rt.Now, cluster: name, scope: scope}, ctx)
		if refusal, lasts := accessRefusal(name, cluster, err); lasts {
			return refusal, nil
		}
		return outcome, err
	}
}
