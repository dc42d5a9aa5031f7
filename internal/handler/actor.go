package handler

import (
	"context"
	"fmt"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud/asg"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/store"
)

// Job is an order that is still good, with the ASG as it was a moment ago.
type Job struct {
	Group group.Ref
	Order machine.Order
	ASG   group.ASG
}

// Acts maps the steps that a function serves to what it does for each.
type Acts map[machine.Step]func(context.Context, Job) (machine.Outcome, error)

// Actor is the handler of a function that carries out orders. It reads again, and acts
// only if the execution holds the lease and the order is fresh and still fits the ASG.
func Actor(rt Runtime, acts Acts) lambda.Handler {
	table, asgs := store.New(rt.AWS, rt.Table()), asg.New(rt.AWS, rt.Now)
	carryOut := func(ctx context.Context, p machine.Payload) (machine.Outcome, error) {
		act, served := acts[p.Next]
		if !served {
			return machine.Outcome{}, fmt.Errorf("this function does not serve the step %q", p.Next)
		}
		holds, err := table.Holds(ctx, p.Group, p.Owner)
		if err != nil || !holds {
			return stale("the execution does not hold the lease"), err
		}
		// A replacement group that could not be created may have no ASG.
		var live group.ASG
		if p.Order.ASG != "" {
			live, err = asgs.Describe(ctx, p.Order.ASG)
		}
		switch {
		case err != nil:
			return machine.Outcome{}, err
		case live.Name != p.Order.ASG || !p.Order.Fits(live):
			return stale("the Auto Scaling group has changed since the decision"), nil
		case rt.Now().After(p.Order.Expires):
			return stale("the decision is too old to act on"), nil
		}
		outcome, err := act(ctx, Job{Group: p.Group, Order: p.Order, ASG: live})
		return outcome, asg.WithRemedy(err, live)
	}
	return Handler(func(ctx context.Context, p machine.Payload) (machine.Payload, error) {
		outcome, err := carryOut(ctx, p)
		if refusal, ok := rt.NoRoute(err); ok {
			outcome = refusal
		} else if err != nil {
			return p, err
		}
		rt.Log.InfoContext(ctx, p.Reason, "group", p.Group.String(), "step", p.Next, "result", outcome.Result, "answer", outcome.Message)
		outcome.Token = p.Order.Token
		p.Order, p.Outcome = machine.Order{}, outcome
		return p, nil
	})
}

func stale(why string) machine.Outcome { return machine.Outcome{Result: machine.Stale, Message: why} }
