// Package plan is the state that chooses: it reads a group, decides, and stores the
// decision before any step acts on it.
package plan

import (
	"context"
	"errors"
	"log/slog"
	"math"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/cloud/metrics"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/handler/wake"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/store"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// handOverAfter keeps an execution under the limit of 25,000 history events. A turn
// writes at most 14, and 3 more for each retry, so it would take 11 retries in every turn.
const handOverAfter = 500

type function struct {
	reader  *observe.Reader
	waker   *wake.Client
	metrics metrics.Writer
	log     *slog.Logger
	// drainPrefix begins the name of each further drain function. The state machine may invoke no other.
	drainPrefix string
}

// New returns the handler of the plan function.
func New(rt handler.Runtime) lambda.Handler {
	reader := observe.NewReader(rt.AWS, rt.Root(), rt.Table(), rt.Now)
	reader.Rights = rt.Rights()
	if err := reader.Join(rt.AWS, rt.Site(), rt.Hub()); err != nil {
		rt.Log.Error("going on without the hub", "error", err)
	}
	return handler.Handler(function{reader, wake.New(rt), rt.Metrics(), rt.Log, rt.Getenv("NODETEND_DRAIN_PREFIX")}.plan)
}

func (h function) plan(ctx context.Context, in machine.Payload) (machine.Payload, error) {
	if !in.WakeAt.IsZero() {
		return h.timer(in), nil
	}
	in.Outcome = h.outcome(in)
	out := machine.Payload{Group: in.Group, Owner: in.Owner, Turns: in.Turns + 1, Slots: in.Slots}
	view := h.reader.NewView()
	view.Assume(in.Group, in.Match)
	view.AssumeUpdating(in.Group.Cluster, in.Updating)
	record, err := view.Record(ctx, in.Group)
	switch {
	case err != nil:
		return out, err
	case !record.HeldBy(in.Owner):
		out.Next, out.Reason = machine.Done, "This execution no longer holds the lease."
		return out, nil
	case in.Turns >= handOverAfter:
		out.Next, out.Reason, out.Outcome = machine.HandOver, "This execution's history is getting long.", in.Outcome
		return out, nil
	}

	d, err := h.decideAndStore(ctx, view, in, *record.Lease)
	if err != nil {
		return out, err
	}
	action := d.action

	h.log.InfoContext(ctx, action.Reason, "group", in.Group.String(), "next", action.Step)
	if latency, ok := d.editLatency(); ok {
		h.metrics.AlsoCluster(in.Group.Cluster).Write(ctx, metrics.Value{Metric: metrics.EditLatency, Number: latency.Seconds()})
	}
	out.Next, out.Reason, out.Order, out.Match = action.Step, action.Reason, action.Order, view.Match(in.Group)
	out.Seconds, out.Outcome = int(math.Ceil(d.wait(in.Slots).Seconds())), action.Outcome
	out.Updating, out.Defaults, out.DrainFunction = view.Updating(in.Group.Cluster), d.defaults, h.drainFunction(d)
	return out, nil
}

// decideAndStore decides again at once if another group has claimed a slot meanwhile. That takes one read, where the state machine's
// retry pauses and then repeats them all, so that groups which start together would keep getting in each other's way.
func (h function) decideAndStore(ctx context.Context, view *observe.View, in machine.Payload, lease store.Lease) (decided, error) {
	const mostClaims = 10
	for claims := 1; ; claims++ {
		d, err := h.decide(ctx, view, in, lease)
		if err != nil {
			return d, err
		}
		h.arrangeWakes(ctx, d, view.Match(in.Group))
		action := d.action
		commit := store.Commit{Changes: action.State.Changes(d.snapshot.State), Shared: action.Shared, Release: action.Step == machine.Done}
		err = h.reader.Store.Commit(ctx, in.Group, lease, commit)
		outrun := action.Shared.Slot != nil && errors.Is(err, cloud.ErrContended)
		if !outrun || claims == mostClaims {
			return d, err
		}
		view.ForgetClaims(in.Group.Cluster)
	}
}

// arrangeWakes comes before the commit, after which a step that died would not come here again. A wake for nothing does no harm.
func (h function) arrangeWakes(ctx context.Context, d decided, match group.Match) {
	wakes := h.waker.NewBatch()
	wakes.Changed(d.snapshot.Ref, &d.snapshot.State, &d.action.State)
	if d.action.Step == machine.Done {
		wakes.Idle(d.snapshot, d.action, match)
	}
	if err := wakes.Send(ctx); err != nil {
		h.log.WarnContext(ctx, "some deadlines may wait until the next sweep", "group", d.snapshot.Ref.String(), "error", err)
	}
}

// timer waits for its time, and then has dispatch read the groups that are due.
func (h function) timer(p machine.Payload) machine.Payload {
	p.Next, p.Reason = machine.Wake, "Groups of this cluster are due now."
	p.Seconds = int(math.Ceil(p.WakeAt.Sub(h.reader.Now()).Seconds()))
	if p.Seconds > 0 {
		p.Next, p.Reason = machine.WaitForSchedule, "Groups of this cluster are due on "+phrase.Clock(p.WakeAt)+"."
	}
	return p
}
