// Package releases polls AWS's public AMI parameters, which send no event of their own.
package releases

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud/metrics"
	"github.com/nodetend/nodetend/internal/cloud/notify"
	"github.com/nodetend/nodetend/internal/cloud/params"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/store"
)

type function struct {
	store   *store.Store
	params  *params.Client
	notify  *notify.Client
	metrics metrics.Writer
	log     *slog.Logger
	now     func() time.Time
}

// New returns the handler of the releases function.
func New(rt handler.Runtime) lambda.Handler {
	h := function{store.New(rt.AWS, rt.Table()), params.New(rt.AWS), notify.New(rt.AWS, rt.Sender()), rt.Metrics(), rt.Log, rt.Now}
	return handler.Handler(h.poll)
}

// Summary is the function's answer.
type Summary struct {
	Channels int `json:"channels"`
}

func (h function) poll(ctx context.Context, _ events.EventBridgeEvent) (Summary, error) {
	records, err := h.store.Groups(ctx, "")
	if err != nil {
		return Summary{}, err
	}
	fleet, err := h.store.Fleet(ctx)
	if err != nil {
		return Summary{}, err
	}
	channels := records.Channels()
	for _, channel := range channels {
		err = errors.Join(err, h.follow(ctx, fleet.History(channel)))
	}
	return Summary{Channels: len(channels)}, err
}

// follow stores a new release before it announces it, since dispatch reacts by reading the table.
func (h function) follow(ctx context.Context, known release.History) error {
	pointer, err := h.params.Recommended(ctx, known.Channel)
	unchanged := pointer.Name == known.Announced && pointer.Name == known.Recommended().Name
	if err != nil || pointer.Name == "" || unchanged {
		return err
	}
	history := known.Pointing(pointer)
	// What the pointer names at the first poll is no news.
	history.Announced = cmp.Or(known.Announced, pointer.Name)
	if err := h.store.SaveReleases(ctx, history); err != nil || history.Announced == pointer.Name {
		return err
	}

	n := condition.ReleasePublished.With("news", news(history, pointer.Name)).Notice(h.now(), group.Fleet)
	if err := h.store.AddHistory(ctx, n); err != nil {
		return err
	}
	detail := notify.Detail{Notice: n, Channel: history.Channel, Release: pointer.Name}
	if err := h.notify.Send(ctx, notice.Bus, detail); err != nil {
		return err
	}
	h.log.InfoContext(ctx, n.Message, "notice", n.Type, "group", n.Group.String(), "id", n.ID)
	// Another try at the chat would announce the release again.
	if err := h.notify.Send(ctx, notice.Chat, detail); err != nil {
		h.log.ErrorContext(ctx, "a notice was not delivered", "id", n.ID, "error", err)
		h.metrics.Write(ctx, metrics.NoticesUndelivered.Of(1))
	}
	history.Announced = pointer.Name
	return h.store.SaveReleases(ctx, history)
}

func news(history release.History, name string) string {
	c := history.Channel
	if c.Family().Compare(name, history.Announced) < 0 {
		return fmt.Sprintf("AWS went back to %s for %s on Kubernetes %s. %s is withdrawn: no group takes it, and none is downgraded.",
			name, c.AMIType, c.Kubernetes, history.Announced)
	}
	return fmt.Sprintf("AWS published %s for %s on Kubernetes %s.", name, c.AMIType, c.Kubernetes)
}
