// Package report sends a group's waiting notices, and tells of an execution that failed.
package report

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud/metrics"
	"github.com/nodetend/nodetend/internal/cloud/notify"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/store"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

type function struct {
	store   *store.Store
	notify  *notify.Client
	metrics metrics.Writer
	log     *slog.Logger
	now     func() time.Time
}

// New returns the handler of the report function.
func New(rt handler.Runtime) lambda.Handler {
	return handler.Handler(function{store.New(rt.AWS, rt.Table()), notify.New(rt.AWS, rt.Sender()), rt.Metrics(), rt.Log, rt.Now}.report)
}

func (h function) report(ctx context.Context, p machine.Payload) (machine.Payload, error) {
	record, err := h.store.Group(ctx, p.Group)
	if err != nil || !record.HeldBy(p.Owner) {
		return p, err
	}
	stored, state := record.State, record.State.Clone()
	save := func(release bool) error {
		commit := store.Commit{Changes: state.Changes(stored), Release: release}
		stored = state.Clone()
		return h.store.Commit(ctx, p.Group, *record.Lease, commit)
	}

	outbox := &state.Notified
	if p.Error != nil {
		var failed condition.Set
		failed.Tell(failure(p))
		failed.Post(outbox, p.Group, h.now())
	}
	// Each is struck off as it goes, so that a crash repeats at most one.
	var refusing []notice.Destination
	for {
		d, isRetry := outbox.TakeDue(h.now())
		if !isRetry {
			if len(outbox.Pending) == 0 {
				break
			}
			d.Notice, outbox.Pending = outbox.Pending[0], outbox.Pending[1:]
			if err := h.enter(ctx, d.Notice); err != nil {
				return p, err
			}
			d.To = h.notify.Destinations(d.Notice)
		}
		outbox.Postpone(d.Notice, h.deliver(ctx, d, &refusing), h.now())
		if err := save(false); err != nil {
			return p, err
		}
	}
	return p, save(p.Error != nil)
}

// enter puts a notice in the history, the log and the metrics.
func (h function) enter(ctx context.Context, n notice.Notice) error {
	if err := h.store.AddHistory(ctx, n); err != nil {
		return err
	}
	h.log.InfoContext(ctx, n.Message, "notice", n.Type, "group", n.Group.String(), "id", n.ID)
	h.measure(ctx, n)
	return nil
}

// deliver returns the destinations that did not take the notice. That is no error, or it would hold up the group's work.
// One that is refusing is not waited for again in the same invocation.
func (h function) deliver(ctx context.Context, d notice.Delivery, refusing *[]notice.Destination) (missed []notice.Destination) {
	for _, to := range d.To {
		if !slices.Contains(*refusing, to) {
			err := h.notify.Send(ctx, to, notify.Detail{Notice: d.Notice})
			if err == nil {
				continue
			}
			h.log.ErrorContext(ctx, "a notice was not delivered", "group", d.Notice.Group.String(), "id", d.Notice.ID, "error", err)
			*refusing = append(*refusing, to)
		}
		missed = append(missed, to)
	}
	if len(missed) > 0 {
		h.metrics.Write(ctx, metrics.NoticesUndelivered.Of(1))
	}
	return missed
}

func failure(p machine.Payload) *condition.Condition {
	// Lambda wraps a function's message in JSON. Other causes are plain text.
	var lambdaError struct {
		Message string `json:"errorMessage"`
	}
	_ = json.Unmarshal([]byte(p.Error.Cause), &lambdaError)
	cause := phrase.Clause(cmp.Or(lambdaError.Message, p.Error.Cause))
	return condition.StepFailed.With("execution", p.Owner, "error", fmt.Sprintf("%.1000s", cause), "name", p.Error.Name)
}
