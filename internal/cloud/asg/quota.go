package asg

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// Quota is how many ASGs the account has in the Region, and how many it may have.
func (c *Client) Quota(ctx context.Context) (used, most int, err error) {
	out, err := c.api.DescribeAccountLimits(ctx, nil)
	if err != nil {
		return 0, 0, fmt.Errorf("reading Auto Scaling's quotas: %w", err)
	}
	return int(aws.ToInt32(out.NumberOfAutoScalingGroups)), int(aws.ToInt32(out.MaxNumberOfAutoScalingGroups)), nil
}
