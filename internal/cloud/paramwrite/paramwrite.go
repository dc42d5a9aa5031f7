// Package paramwrite writes to Parameter Store, which the functions never do.
package paramwrite

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/nodetend/nodetend/internal/cloud"
)

// PerSecond is Parameter Store's default limit on writes.
const PerSecond = 3

// A throttled write is tried again at short, even intervals. The SDK's own grow to 20 seconds, which would split a change of sizes.
const (
	throttlePause = 400 * time.Millisecond
	throttleTries = 150
)

// afterDelete is how long Parameter Store needs before a deleted name is created again.
// https://docs.aws.amazon.com/systems-manager/latest/APIReference/API_DeleteParameter.html
const afterDelete = 30 * time.Second

// Client writes parameters, no faster than AWS allows.
type Client struct {
	api    *ssm.Client
	sleep  func(context.Context, time.Duration) error
	writes int
	// deleted has the names that may have been deleted too recently to be created.
	deleted []string
}

// New returns a Client that paces itself with sleep.
func New(cfg aws.Config, sleep func(context.Context, time.Duration) error) *Client {
	retryer := retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts, o.MaxBackoff = cloud.Attempts, time.Second
		o.Retryables = slices.Insert(o.Retryables, 0, retry.IsErrorRetryable(retry.IsErrorRetryableFunc(func(err error) aws.Ternary {
			if throttled(err) {
				return aws.FalseTernary
			}
			return aws.UnknownTernary
		})))
	})
	return &Client{api: ssm.NewFromConfig(cfg, func(o *ssm.Options) { o.Retryer = retryer }), sleep: sleep}
}

// TooManyUpdates comes even when the writes are to different parameters.
// https://github.com/hashicorp/terraform-provider-aws/issues/1082
func throttled(err error) bool { return cloud.Is(err, "ThrottlingException", "TooManyUpdates") }

// Together waits, if need be, until the next few writes can go in one second.
func (c *Client) Together(ctx context.Context, writes int) error {
	if c.writes == 0 || c.writes+writes <= PerSecond {
		return nil
	}
	c.writes = 0
	return c.sleep(ctx, time.Second)
}

func (c *Client) write(ctx context.Context, call func() error) error {
	if err := c.Together(ctx, 1); err != nil {
		return err
	}
	c.writes++
	err := call()
	for tries := 1; throttled(err) && tries < throttleTries; tries++ {
		if err = c.sleep(ctx, throttlePause); err == nil {
			err = call()
		}
	}
	return err
}

// Put writes a plain String, and returns its version.
func (c *Client) Put(ctx context.Context, name, value string) (int64, error) {
	if slices.Contains(c.deleted, name) {
		if err := c.sleep(ctx, afterDelete); err != nil {
			return 0, err
		}
		c.deleted = nil
	}
	var out *ssm.PutParameterOutput
	if err := c.write(ctx, func() (err error) {
		out, err = c.api.PutParameter(ctx,
			&ssm.PutParameterInput{Name: &name, Value: &value, Type: types.ParameterTypeString, Overwrite: new(true)})
		return err
	}); err != nil {
		return 0, fmt.Errorf("writing %s: %w", name, err)
	}
	return out.Version, nil
}

// Delete removes a parameter, and reports whether there was one.
func (c *Client) Delete(ctx context.Context, name string) (bool, error) {
	err := c.write(ctx, func() error {
		_, err := c.api.DeleteParameter(ctx, &ssm.DeleteParameterInput{Name: &name})
		return err
	})
	if err != nil && !cloud.Is(err, "ParameterNotFound") {
		return false, fmt.Errorf("deleting %s: %w", name, err)
	}
	if err == nil {
		c.deleted = append(c.deleted, name)
	}
	return err == nil, nil
}
