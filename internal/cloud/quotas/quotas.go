// Package quotas reads what is left of EC2's vCPU quotas, from CloudWatch's usage metrics.
// https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/viewing_metrics_with_cloudwatch.html#service-quota-metrics
package quotas

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"
)

// Client calls CloudWatch.
type Client struct{ api *cloudwatch.Client }

// New returns a Client. It makes one attempt, since an update does not wait for its answer.
func New(cfg aws.Config) *Client {
	return &Client{cloudwatch.NewFromConfig(cfg, func(o *cloudwatch.Options) { o.RetryMaxAttempts = 1 })}
}

// Class names the quota that an instance type counts against, or is empty if that is not known.
func Class(instanceType string, spot bool) string {
	series := instanceType[:max(strings.IndexAny(instanceType, "0123456789-"), 0)]
	var class string
	switch series {
	case "a", "c", "d", "h", "i", "im", "is", "m", "r", "t", "z":
		class = "Standard"
	case "g", "gr", "vt":
		class = "G"
	case "f", "p", "x":
		class = strings.ToUpper(series)
	case "inf":
		class = "Inf"
	default:
		return ""
	}
	if spot {
		return class + "/Spot"
	}
	return class + "/OnDemand"
}

// FreeVCPUs is a class's quota less its latest use. It is nil if CloudWatch has no recent figure.
func (c *Client) FreeVCPUs(ctx context.Context, class string, now time.Time) (*int, error) {
	used := &types.Metric{Namespace: new("AWS/Usage"), MetricName: new("ResourceCount"), Dimensions: []types.Dimension{
		{Name: new("Service"), Value: new("EC2")},
		{Name: new("Type"), Value: new("Resource")},
		{Name: new("Resource"), Value: new("vCPU")},
		{Name: new("Class"), Value: &class},
	}}
	out, err := c.api.GetMetricData(ctx, &cloudwatch.GetMetricDataInput{
		StartTime: new(now.Add(-15 * time.Minute)), EndTime: &now, ScanBy: types.ScanByTimestampDescending,
		MetricDataQueries: []types.MetricDataQuery{
			{Id: new("used"), ReturnData: new(false), MetricStat: &types.MetricStat{Metric: used, Period: new(int32(60)), Stat: new("Maximum")}},
			{Id: new("free"), Expression: new("SERVICE_QUOTA(used) - used")},
		},
	})
	if err != nil {
		return nil, fmt.Errorf("reading the use of the vCPU quota %s: %w", class, err)
	}
	for _, result := range out.MetricDataResults {
		if aws.ToString(result.Id) == "free" && len(result.Values) > 0 {
			return new(max(int(result.Values[0]), 0)), nil
		}
	}
	return nil, nil //nolint:nilnil // An account with no such instance has no figure.
}
