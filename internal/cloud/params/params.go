// Package params reads Parameter Store.
package params

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/release"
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
	found, _, err := c.Scan(ctx, path, "", math.MaxInt)
	return found, err
}

// Scan is Under for a number of pages, from where an earlier one stopped. next is "" once it has come to the end.
func (c *Client) Scan(ctx context.Context, path, from string, pages int) (found []settings.Parameter, next string, err error) {
	return c.byPath(ctx, &ssm.GetParametersByPathInput{Path: &path, Recursive: new(true), NextToken: cloud.Optional(from)}, pages)
}

// In reads the parameters directly below a path.
func (c *Client) In(ctx context.Context, path string) ([]settings.Parameter, error) {
	found, _, err := c.byPath(ctx, &ssm.GetParametersByPathInput{Path: &path, Recursive: new(false)}, math.MaxInt)
	return found, err
}

func (c *Client) byPath(ctx context.Context, in *ssm.GetParametersByPathInput, most int) ([]settings.Parameter, string, error) {
	var found []settings.Parameter
	var next string
	for pages := ssm.NewGetParametersByPathPaginator(c.api, in); pages.HasMorePages() && most > 0; most-- {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, "", fmt.Errorf("reading the parameters under %s: %w", *in.Path, err)
		}
		for _, p := range page.Parameters {
			found = append(found, settings.Parameter{
				Name: aws.ToString(p.Name), Value: aws.ToString(p.Value), Secure: p.Type == types.ParameterTypeSecureString,
				Version: p.Version, Modified: aws.ToTime(p.LastModifiedDate).UTC(),
			})
		}
		next = aws.ToString(page.NextToken)
	}
	return found, next, nil
}

// Get reads one parameter, and when it was written. A SecureString stays encrypted.
func (c *Client) Get(ctx context.Context, name string) (value string, written time.Time, err error) {
	out, err := c.api.GetParameter(ctx, &ssm.GetParameterInput{Name: &name})
	if err != nil {
		return "", time.Time{}, fmt.Errorf("reading %s: %w", name, err)
	}
	return aws.ToString(out.Parameter.Value), aws.ToTime(out.Parameter.LastModifiedDate).UTC(), nil
}

// Recommended reads the release that AWS recommends for one of its own channels. Its Name is empty if there is none.
func (c *Client) Recommended(ctx context.Context, channel release.Channel) (release.Release, error) {
	value, written, err := c.Get(ctx, channel.Parameter())
	if cloud.Is(err, "ParameterNotFound") {
		return release.Release{}, nil
	} else if err != nil {
		return release.Release{}, err
	}
	name, err := channel.Read(value)
	return release.Release{Name: name, Published: written}, err
}
