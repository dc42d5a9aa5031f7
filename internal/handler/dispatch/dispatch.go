// Package dispatch turns events into executions. An event only says which groups to read:
// what is done comes from that fresh read, and most reads end here with nothing to do.
package dispatch

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/handler/starter"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
)

// A pass is the handling of one input.
type pass struct {
	*starter.Pass
	// nodegroupOf has the node group of each ASG that has been described. That never changes, so a warm function keeps it.
	nodegroupOf map[string]group.Ref
}

// New returns the handler of the dispatch function.
func New(rt handler.Runtime) lambda.Handler {
	s, routes, nodegroupOf := starter.New(rt), newRoutes(), map[string]group.Ref{}
	return handler.Handler(func(ctx context.Context, input json.RawMessage) (starter.Summary, error) {
		p := &pass{s.NewPass(), nodegroupOf}
		err := routes.Serve(ctx, p, input)
		return p.Summary, errors.Join(err, p.Wakes.Send(ctx))
	})
}

func newRoutes() handler.Routes[*pass] {
	routes := handler.Routes[*pass]{
		handler.FromParameterStore:             handler.Typed((*pass).parameterChanged),
		handler.FromEKS:                        handler.Typed((*pass).nodegroupChanged),
		handler.FromQueue:                      handler.Typed((*pass).instancesChanged),
		handler.Label(notice.ReleasePublished): handler.Typed((*pass).sweepFleet),
		// The schedule of 917697a invoked this function, and Lambda may still hold such an invocation after an upgrade.
		handler.ScheduledSweep: handler.Typed((*pass).sweepFleet),
	}
	for _, kind := range []notice.Type{notice.UpdateStarted, notice.UpdateFinished, notice.UpdateFailed, notice.AlarmAfterUpdate} {
		routes[handler.Label(kind)] = handler.Typed((*pass).stageChanged)
	}
	// An execution also hands over at any step that its definition is too old to have.
	for _, step := range machine.Steps {
		routes[handler.Label(step)] = handler.Typed((*pass).handOver)
	}
	routes[handler.Label(machine.Wake)] = handler.Typed((*pass).wake)
	return routes
}

func (p *pass) handOver(ctx context.Context, from machine.Payload) error {
	if !from.WakeAt.IsZero() {
		return p.wake(ctx, from) // A timer of 917697a ended with this step.
	}
	return p.HandOver(ctx, from)
}

func (p *pass) sweepFleet(ctx context.Context, _ struct{}) error {
	return p.requestSweep(ctx, group.Fleet)
}

func (p *pass) requestSweep(ctx context.Context, scope group.Ref) error {
	p.Summary.Queued++
	return p.Waker.RequestSweep(ctx, scope)
}
