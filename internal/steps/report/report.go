// Package report sends a group's waiting notices, and tells of an execution that failed.
package report

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud/notify"
	"github.com/nodetend/nodetend/internal/cloud/store"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/steps"
)

type handler struct {
	store  *store.Store
	notify *notify.Client
	now    func() time.Time
}

// New returns the handler of the report function.
func New(rt steps.Runtime) lambda.Handler {
	notifier := notify.New(rt.AWS, notify.Stack{Root: rt.Root(), Site: rt.Site(), Topic: rt.Topic()}, rt.Log)
	return steps.Handler(handler{store.New(rt.AWS, rt.Table()), notifier, rt.Now}.report)
}

func (h handler) report(ctx context.Context, p machine.Payload) (machine.Payload, error) {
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
		// The cause names a request, so it differs each time. The error's name does not.
		outbox.AddOnce(notice.FailureTopic, p.Error.Name, h.failure(p))
	}
	// Each is struck off as it goes, so that a crash repeats at most one.
	for len(outbox.Pending) > 0 {
		n := outbox.Pending[0]
		if err := h.store.AddHistory(ctx, n); err != nil {
			return p, err
		}
		if err := h.notify.Send(ctx, notify.Detail{Notice: n}); err != nil {
			return p, err
		}
		outbox.Pending = outbox.Pending[1:]
		if err := save(false); err != nil {
			return p, err
		}
	}
	return p, save(p.Error != nil)
}

func (h handler) failure(p machine.Payload) notice.Notice {
	// Lambda wraps a function's message in JSON. Other causes are plain text.
	var lambdaError struct {
		Message string `json:"errorMessage"`
	}
	_ = json.Unmarshal([]byte(p.Error.Cause), &lambdaError)
	cause := prose.Clause(cmp.Or(lambdaError.Message, p.Error.Cause))
	return notice.New(h.now(), p.Group, notice.StepFailed,
		fmt.Sprintf("Execution %s failed: %.1000s (error %s). Each sweep takes the work up again.", p.Owner, cause, p.Error.Name))
}
