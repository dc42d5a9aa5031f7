// Package params reads Parameter Store.
package params

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/settings"
)

// Client calls Parameter Store.
type Client struct{ api *ssm.Client }

// New returns a Client.
func New(cfg aws.Config) *Client {
	return &Client{ssm.NewFromConfig(cfg, func(o *ssm.Options) { o.RetryMaxAttempts = cloud.Attempts })}
}

// Under reads the parameters below a path, at any depth.
func (c *Client) Under(ctx context.Context, path string) ([]settings.Parameter, error) {
	return c.byPath(ctx, path, true)
}

// In reads the parameters directly below a path.
func (c *Client) In(ctx context.Context, path string) ([]settings.Parameter, error) {
	return c.byPath(ctx, path, false)
}

func (c *Client) byPath(ctx context.Context, path string, recursive bool) ([]settings.Parameter, error) {
	var found []settings.Parameter
	for pages := ssm.NewGetParametersByPathPaginator(c.api, &ssm.GetParametersByPathInput{Path: &path, Recursive: &recursive}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("reading the parameters under %s: %w", path, err)
		}
		for _, p := range page.Parameters {
			found = append(found, settings.Parameter{
				Name: aws.ToString(p.Name), Value: aws.ToString(p.Value), Secure: p.Type == types.ParameterTypeSecureString,
				Version: p.Version, Modified: aws.ToTime(p.LastModifiedDate).UTC(),
			})
		}
	}
	return found, nil
}

// Pointer reads the release that AWS recommends for a channel. Its Name is empty if there is none.
func (c *Client) Pointer(ctx context.Context, channel release.Channel) (release.Release, error) {
	out, err := c.api.GetParameter(ctx, &ssm.GetParameterInput{Name: new(channel.Parameter())})
	if cloud.Is(err, "ParameterNotFound") {
		return release.Release{}, nil
	} else if err != nil {
		return release.Release{}, fmt.Errorf("reading %s: %w", channel.Parameter(), err)
	}
	name, err := channel.Read(aws.ToString(out.Parameter.Value))
	return release.Release{Name: name, Published: aws.ToTime(out.Parameter.LastModifiedDate).UTC()}, err
}
