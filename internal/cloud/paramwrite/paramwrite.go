// Package paramwrite writes to Parameter Store, which the functions never do.
package paramwrite

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/nodetend/nodetend/internal/cloud"
)

// perSecond is Parameter Store's default limit on writes.
const perSecond = 3

// Client writes parameters, no faster than AWS allows.
type Client struct {
	api    *ssm.Client
	sleep  func(context.Context, time.Duration) error
	writes int
}

// New returns a Client that paces itself with sleep.
func New(cfg aws.Config, sleep func(context.Context, time.Duration) error) *Client {
	return &Client{api: ssm.NewFromConfig(cfg, func(o *ssm.Options) { o.RetryMaxAttempts = cloud.Attempts }), sleep: sleep}
}

// pace lets a second's writes go together, so that three sizes make one change.
func (c *Client) pace(ctx context.Context) error {
	if c.writes++; c.writes <= perSecond {
		return nil
	}
	c.writes = 1
	return c.sleep(ctx, time.Second)
}

// Put writes a plain String, and returns its version.
func (c *Client) Put(ctx context.Context, name, value string) (int64, error) {
	if err := c.pace(ctx); err != nil {
		return 0, err
	}
	out, err := c.api.PutParameter(ctx,
		&ssm.PutParameterInput{Name: &name, Value: &value, Type: types.ParameterTypeString, Overwrite: new(true)})
	if err != nil {
		return 0, fmt.Errorf("writing %s: %w", name, err)
	}
	return out.Version, nil
}

// Delete removes a parameter, and reports whether there was one.
func (c *Client) Delete(ctx context.Context, name string) (bool, error) {
	if err := c.pace(ctx); err != nil {
		return false, err
	}
	_, err := c.api.DeleteParameter(ctx, &ssm.DeleteParameterInput{Name: &name})
	if err != nil && !cloud.Is(err, "ParameterNotFound") {
		return false, fmt.Errorf("deleting %s: %w", name, err)
	}
	return err == nil, nil
}
