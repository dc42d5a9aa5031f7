// Package releases follows the channels in use: by a poll, since AWS's public parameters send no event, and by cues for own images.
package releases

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud/ec2"
	"github.com/nodetend/nodetend/internal/cloud/metrics"
	"github.com/nodetend/nodetend/internal/cloud/notify"
	"github.com/nodetend/nodetend/internal/cloud/params"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe/source"
	"github.com/nodetend/nodetend/internal/store"
)

type function struct {
	root    string
	store   *store.Store
	sources source.Reader
	notify  *notify.Client
	metrics metrics.Writer
	log     *slog.Logger
	now     func() time.Time
}

// New returns the handler of the releases function.
func New(rt handler.Runtime) lambda.Handler {
	sources := source.Reader{Params: params.New(rt.AWS), EC2: ec2.New(rt.AWS), Rights: rt.Rights(), Now: rt.Now}
	h := function{rt.Root(), store.New(rt.AWS, rt.Table()), sources, notify.New(rt.AWS, rt.Sender()), rt.Metrics(), rt.Log, rt.Now}
	return handler.Handler(h.serve)
}

// Summary is the function's answer.
type Summary struct {
	Channels int `json:"channels"`
}

// serve takes a batch of cues. The schedule's input has no records, and has every channel read.
func (h function) serve(ctx context.Context, batch events.SQSEvent) (Summary, error) {
	heard, cued := readCues(batch, h.root), len(batch.Records) > 0
	if cued && heard.empty() {
		return Summary{}, nil
	}
	records, err := h.store.Groups(ctx, "")
	if err != nil {
		return Summary{}, err
	}
	channels := slices.DeleteFunc(records.Channels(), func(c release.Channel) bool { return cued && !heard.concern(c) })
	if len(channels) == 0 {
		return Summary{}, nil
	}
	fleet, err := h.store.Fleet(ctx)
	if err != nil {
		return Summary{}, err
	}
	for _, channel := range channels {
		err = errors.Join(err, h.follow(ctx, fleet.History(channel), heard))
	}
	return Summary{Channels: len(channels)}, err
}

// follow stores a new release before it announces it, since dispatch reacts by reading the table.
func (h function) follow(ctx context.Context, known release.History, heard cues) error {
	history, err := h.sources.Read(ctx, known)
	if err != nil {
		return err
	}
	newest := history.Recommended().Name
	// What a channel has at the first poll is no news.
	firstPoll := len(known.Releases) == 0 && known.Trouble == ""
	if firstPoll && !heard.name(known.Channel, newest) {
		history.Announced = newest
	}
	if !history.Equal(known) {
		if err := h.store.SaveReleases(ctx, history); err != nil {
			return err
		}
	}
	if newest == "" || release.Same(newest, history.Announced) {
		return nil
	}
	return h.announce(ctx, history, newest)
}

func (h function) announce(ctx context.Context, history release.History, name string) error {
	n := condition.ReleasePublished.With("news", news(history, name)).Notice(h.now(), group.Fleet)
	if err := h.store.AddHistory(ctx, n); err != nil {
		return err
	}
	detail := notify.Detail{Notice: n, Channel: history.Channel, Release: release.Label(name)}
	if err := h.notify.Send(ctx, notice.Bus, detail); err != nil {
		return err
	}
	h.log.InfoContext(ctx, n.Message, "notice", n.Type, "group", n.Group.String(), "id", n.ID)
	// Another try at the chat would announce the release again.
	if err := h.notify.Send(ctx, notice.Chat, detail); err != nil {
		h.log.ErrorContext(ctx, "a notice was not delivered", "id", n.ID, "error", err)
		h.metrics.Write(ctx, metrics.NoticesUndelivered.Of(1))
	}
	history.Announced = name
	return h.store.SaveReleases(ctx, history)
}

func news(history release.History, name string) string {
	c := history.Channel
	back := c.Family().Compare(name, history.Announced) < 0
	switch {
	case c.Source != "" && back:
		return fmt.Sprintf("%s went back to %s. %s is withdrawn: no group takes it, and none is downgraded.",
			c.Place(), describeImage(name), release.Label(history.Announced))
	case c.Source != "":
		return fmt.Sprintf("%s has a new image for %s on Kubernetes %s: %s.", c.Place(), c.Architecture, c.Kubernetes, describeImage(name))
	case back:
		return fmt.Sprintf("AWS went back to %s for %s on Kubernetes %s. %s is withdrawn: no group takes it, and none is downgraded.",
			name, c.AMIType, c.Kubernetes, history.Announced)
	}
	return fmt.Sprintf("AWS published %s for %s on Kubernetes %s.", name, c.AMIType, c.Kubernetes)
}

func describeImage(name string) string {
	return fmt.Sprintf("%s, of the build %s", release.Label(name), release.BuildOf(name))
}
