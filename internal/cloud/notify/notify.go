// Package notify sends notices to EventBridge, and to the topics for mail and chat.
package notify

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/sns"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/text/phrase"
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

// sendTimeout bounds one delivery, so that a destination which never answers can't use up the function's time.
const sendTimeout = 15 * time.Second

// Client sends one stack's notices.
type Client struct {
	bus    *eventbridge.Client
	topics *sns.Client
	stack  notice.Sender
}

// New returns a Client.
func New(cfg aws.Config, stack notice.Sender) *Client {
	cfg.RetryMaxAttempts = cloud.Attempts
	return &Client{eventbridge.NewFromConfig(cfg), sns.NewFromConfig(cfg), stack}
}

// Destinations are where a notice goes. Mail is last, so that a crash is least likely to repeat it.
func (c *Client) Destinations(n notice.Notice) []notice.Destination {
	to := []notice.Destination{notice.Bus}
	if c.stack.ChatTopic != "" && (n.NeedsPerson || c.stack.ChatAll) {
		to = append(to, notice.Chat)
	}
	if n.NeedsPerson {
		to = append(to, notice.Mail)
	}
	return to
}

// Send delivers a notice to one destination. If it no longer goes there, nothing is done.
func (c *Client) Send(ctx context.Context, to notice.Destination, detail Detail) (err error) {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	switch {
	case !slices.Contains(c.Destinations(detail.Notice), to):
	case to == notice.Bus:
		err = c.putEvent(ctx, detail)
	case to == notice.Chat:
		_, err = c.topics.Publish(ctx, &sns.PublishInput{TopicArn: &c.stack.ChatTopic, Message: new(forChat(c.stack, detail.Notice))})
	default:
		err = c.mail(ctx, detail.Notice)
	}
	if err != nil {
		return fmt.Errorf("sending a notice to %s: %w", to, err)
	}
	return nil
}

func (c *Client) putEvent(ctx context.Context, detail Detail) error {
	detail.Root, detail.Site = c.stack.Root, c.stack.Site
	data, err := json.Marshal(detail)
	if err != nil {
		return err
	}
	out, err := c.bus.PutEvents(ctx, &eventbridge.PutEventsInput{Entries: []types.PutEventsRequestEntry{{
		Source: new(notice.Source), DetailType: new(string(detail.Type)), Detail: new(string(data)),
	}}})
	if err == nil && out.FailedEntryCount > 0 {
		err = fmt.Errorf("%w: %s", cloud.ErrContended, aws.ToString(out.Entries[0].ErrorMessage))
	}
	return err
}

func (c *Client) mail(ctx context.Context, n notice.Notice) error {
	// SNS takes fewer than 100 characters. Names in Parameter Store are ASCII.
	subject := fmt.Sprintf("%.99s", fmt.Sprintf("nodetend: %s, %v", n.Type, n.Group.At(c.stack.Site)))
	body := fmt.Sprintf("%s\n\nGroup: %v\nTime: %s\nSettings: %s/%v/\nCode: %s",
		n.Message, n.Group.At(c.stack.Site), phrase.Clock(n.Time), c.stack.Root, n.Group, n.Code)
	_, err := c.topics.Publish(ctx, &sns.PublishInput{TopicArn: &c.stack.Topic, Subject: &subject, Message: &body})
	return err
}
