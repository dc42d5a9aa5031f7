// Package notify sends notices to EventBridge, SNS and the log.
package notify

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/sns"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
)

// Detail is the detail of a notice's event.
type Detail struct {
	// Root tells apart the stacks that share a Region.
	Root string `json:"root"`
	Site string `json:"site,omitempty"`
	notice.Notice

	// These are set for Release Published.
	Channel release.Channel `json:"channel,omitzero"`
	Release string          `json:"release,omitempty"`
}

// Stack is the sender of the notices. Its Site may be empty.
type Stack struct{ Root, Site, Topic string }

// Client sends one stack's notices.
type Client struct {
	bus    *eventbridge.Client
	topics *sns.Client
	stack  Stack
	log    *slog.Logger
}

// New returns a Client.
func New(cfg aws.Config, stack Stack, log *slog.Logger) *Client {
	cfg.RetryMaxAttempts = cloud.Attempts
	return &Client{eventbridge.NewFromConfig(cfg), sns.NewFromConfig(cfg), stack, log}
}

// Send delivers a notice everywhere but the history.
func (c *Client) Send(ctx context.Context, detail Detail) error {
	detail.Root, detail.Site = c.stack.Root, c.stack.Site
	if detail.NeedsPerson {
		if err := c.publish(ctx, detail.Notice); err != nil {
			return err
		}
	}
	data, err := json.Marshal(detail)
	if err != nil {
		return fmt.Errorf("encoding a notice: %w", err)
	}
	out, err := c.bus.PutEvents(ctx, &eventbridge.PutEventsInput{Entries: []types.PutEventsRequestEntry{{
		Source: new(notice.Source), DetailType: new(string(detail.Type)), Detail: new(string(data)),
	}}})
	if err == nil && out.FailedEntryCount > 0 {
		err = fmt.Errorf("%w: %s", cloud.ErrContended, aws.ToString(out.Entries[0].ErrorMessage))
	}
	if err != nil {
		return fmt.Errorf("sending a notice to EventBridge: %w", err)
	}
	c.log.InfoContext(ctx, detail.Message, "notice", detail.Type, "group", detail.Group.String(), "id", detail.ID)
	return nil
}

func (c *Client) publish(ctx context.Context, n notice.Notice) error {
	// SNS takes fewer than 100 characters. Names in Parameter Store are ASCII.
	subject := fmt.Sprintf("%.99s", fmt.Sprintf("nodetend: %s, %v", n.Type, n.Group.At(c.stack.Site)))
	body := fmt.Sprintf("%s\n\nGroup: %v\nTime: %s\nSettings: %s/%v/",
		n.Message, n.Group.At(c.stack.Site), prose.Clock(n.Time), c.stack.Root, n.Group)
	if _, err := c.topics.Publish(ctx, &sns.PublishInput{TopicArn: &c.stack.Topic, Subject: &subject, Message: &body}); err != nil {
		return fmt.Errorf("sending a notice to SNS: %w", err)
	}
	return nil
}
