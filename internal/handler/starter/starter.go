// Package starter is what dispatch and the sweep share: it reads a group, and starts an execution if the group has work.
package starter

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/cloud/executions"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/handler/wake"
	"github.com/nodetend/nodetend/internal/hub"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/settings"
)

// Starter holds a function's clients.
type Starter struct {
	*observe.Reader
	Waker     *wake.Client
	Publisher *hub.Publisher // nil with no hub
	Sweeps    handler.Sweeps
	Log       *slog.Logger

	executions *executions.Client
}

// New returns a Starter.
func New(rt handler.Runtime) *Starter {
	reader := observe.NewReader(cloud.Counting(rt.AWS), rt.Root(), rt.Table(), rt.Now)
	reader.Rights = rt.Rights()
	if err := reader.Join(rt.AWS, rt.Site(), rt.Hub()); err != nil {
		rt.Log.Error("going on without the hub", "error", err)
	}
	s := &Starter{Reader: reader, Waker: wake.New(rt), Sweeps: rt.Sweeps(), Log: rt.Log, executions: executions.New(rt.AWS, rt.StateMachine())}
	if reader.Hub != nil {
		s.Publisher = reader.Hub.Publisher(rt.Getenv("NODETEND_ACCOUNT"), rt.Site(), rt.StateMachine())
	}
	return s
}

// Summary is a function's answer.
type Summary struct {
	Groups  int `json:"groups"`  // read
	Started int `json:"started"` // executions
	Skipped int `json:"skipped"` // groups that could not be read or started, until the next sweep
	// Queued counts the messages that the input itself called for in the sweep queue.
	Queued int `json:"queued,omitempty"`
}

// Pass is the handling of one input, on one view of the world.
type Pass struct {
	*Starter
	View *observe.View
	// Began is before the view's first read.
	Began time.Time
	// Edited makes a running execution look again before it ends.
	Edited bool
	// Event is the edit, if it is to one group's own parameter.
	Event settings.Event
	// Slots is how many updates the fleet can have at a time, if a sweep has counted them.
	Slots int

	// Wakes gathers what the groups wait for. The caller sends it.
	Wakes   *wake.Batch
	Summary Summary
}

// NewPass starts a pass.
func (s *Starter) NewPass() *Pass {
	return &Pass{Starter: s, View: s.NewView(), Began: s.Now().UTC(), Wakes: s.Waker.NewBatch()}
}

// CheckOrSkip is Check for one group of many, whose trouble must not reach the others.
// Trouble that will not pass is given to an execution, which meets it too and tells a person.
func (p *Pass) CheckOrSkip(ctx context.Context, ref group.Ref) (action plan.Action, served bool) {
	if p.OutOfTime(ctx) {
		p.Log.WarnContext(ctx, "skipped until the next sweep", "group", ref.String(), "error", "the function is out of time")
		return action, false
	}
	action, err := p.Check(ctx, ref)
	err = errors.Join(err, p.Contain(ctx, ref, func() error {
		p.WatchSchedule(ctx, ref)
		return nil
	}))
	if err == nil {
		return action, true
	}
	p.Summary.Skipped++
	if !cloud.Transient(err) {
		err = errors.Join(err, p.start(ctx, p.payload(ref), ""))
	}
	p.Log.WarnContext(ctx, "skipped until the next sweep", "group", ref.String(), "error", err)
	return action, false
}

// WatchSchedule gives a schedule's next start or end a timer. That needs only the settings, so it holds even if the group's work fails.
func (p *Pass) WatchSchedule(ctx context.Context, ref group.Ref) {
	s, err := p.View.Settings(ctx, ref)
	if err != nil {
		return // Check has met the same error.
	}
	edited := settings.Parameter{Name: p.Event.Name}.Setting()
	if slices.Contains(settings.Schedules, edited) && p.Event.Unseen(p.Now(), s) {
		// A schedule that Parameter Store does not show yet may start before the next sweep.
		p.Wakes.At(ref, p.Now().Add(20*time.Second), p.View.LikelyMatch(ref))
	} else if s.Enroll {
		p.Wakes.At(ref, s.NextBoundary(p.Began), p.View.LikelyMatch(ref))
	}
}

// OutOfTime reports whether the function has only the time left to end in good order.
func (p *Pass) OutOfTime(ctx context.Context) bool {
	const reserve = 20 * time.Second
	deadline, limited := ctx.Deadline()
	return limited && deadline.Sub(p.Now()) < reserve
}
