// Package ec2 reads images, instance types and launch templates, and adds template versions.
package ec2

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Client calls EC2.
type Client struct{ api *ec2.Client }

// New returns a Client.
func New(cfg aws.Config) *Client {
	return &Client{ec2.NewFromConfig(cfg, func(o *ec2.Options) { o.RetryMaxAttempts = cloud.Attempts })}
}

// Image describes an AMI. Its State is empty if there is none.
func (c *Client) Image(ctx context.Context, id string) (group.Image, error) {
	out, err := c.api.DescribeImages(ctx, &ec2.DescribeImagesInput{ImageIds: []string{id}, IncludeDisabled: new(true)})
	switch {
	case cloud.Is(err, "InvalidAMIID.NotFound", "InvalidAMIID.Unavailable", "InvalidAMIID.Malformed"), err == nil && len(out.Images) == 0:
		return group.Image{ID: id}, nil
	case err != nil:
		return group.Image{}, fmt.Errorf("describing %s: %w", id, err)
	}
	return imageOf(out.Images[0]), nil
}

// Images describes those of some AMIs that exist. It uses a filter, because one unknown id among ImageIds fails the whole call.
func (c *Client) Images(ctx context.Context, ids []string) ([]group.Image, error) {
	return c.images(ctx, nil, types.Filter{Name: new("image-id"), Values: ids})
}

// SearchImages describes an owner's AMIs whose names match a pattern.
func (c *Client) SearchImages(ctx context.Context, owner, pattern string) ([]group.Image, error) {
	return c.images(ctx, []string{owner}, types.Filter{Name: new("name"), Values: []string{pattern}})
}

// images includes those that can't be used, so that a message can say why.
func (c *Client) images(ctx context.Context, owners []string, filter types.Filter) ([]group.Image, error) {
	in := &ec2.DescribeImagesInput{
		Owners: owners, Filters: []types.Filter{filter}, IncludeDeprecated: new(true), IncludeDisabled: new(true), MaxResults: new(int32(1000)),
	}
	var images []group.Image
	for pages := ec2.NewDescribeImagesPaginator(c.api, in); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("describing the images %s: %w", phrase.List(filter.Values), err)
		}
		for _, image := range page.Images {
			images = append(images, imageOf(image))
		}
	}
	return images, nil
}

func imageOf(i types.Image) group.Image {
	image := group.Image{
		ID: aws.ToString(i.ImageId), Name: aws.ToString(i.Name), State: string(i.State), Architecture: string(i.Architecture),
		Tags: map[string]string{}, NotAllowed: i.ImageAllowed != nil && !*i.ImageAllowed,
	}
	// A time that EC2 leaves out stays zero.
	image.Created, _ = time.Parse(time.RFC3339, aws.ToString(i.CreationDate))
	image.Deprecated, _ = time.Parse(time.RFC3339, aws.ToString(i.DeprecationTime))
	for _, tag := range i.Tags {
		image.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return image
}

// Architectures are those of an instance type. There are none if the Region has no such type.
func (c *Client) Architectures(ctx context.Context, name string) ([]string, error) {
	out, err := c.api.DescribeInstanceTypes(ctx,
		&ec2.DescribeInstanceTypesInput{InstanceTypes: []types.InstanceType{types.InstanceType(name)}})
	switch {
	case cloud.Is(err, "InvalidInstanceType"), err == nil && len(out.InstanceTypes) == 0:
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("describing the instance type %s: %w", name, err)
	}
	var architectures []string
	for _, a := range out.InstanceTypes[0].ProcessorInfo.SupportedArchitectures {
		architectures = append(architectures, string(a))
	}
	return architectures, nil
}

func gone(err error) bool {
	return cloud.Is(err, "InvalidLaunchTemplateId.NotFound", "InvalidLaunchTemplateId.VersionNotFound")
}

func number(v types.LaunchTemplateVersion) string {
	return strconv.FormatInt(aws.ToInt64(v.VersionNumber), 10)
}

// Launch reads one version of a launch template. Its Template is zero if there is none.
func (c *Client) Launch(ctx context.Context, template group.Template) (group.Launch, error) {
	out, err := c.api.DescribeLaunchTemplateVersions(ctx,
		&ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &template.ID, Versions: []string{template.Version}})
	switch {
	case gone(err), err == nil && len(out.LaunchTemplateVersions) == 0:
		return group.Launch{}, nil
	case err != nil:
		return group.Launch{}, fmt.Errorf("describing %s: %w", template.ID, err)
	}
	v := out.LaunchTemplateVersions[0]
	return group.Launch{
		Template: group.Template{ID: template.ID, Version: number(v)},
		Type:     string(v.LaunchTemplateData.InstanceType), Image: aws.ToString(v.LaunchTemplateData.ImageId),
	}, nil
}

// AddVersion adds a version with the order's type or image to the one in use, and answers
// with its number. It makes none if it made that one before: the description tells, since
// EC2 does not say how long it honours a token.
func (c *Client) AddVersion(ctx context.Context, order machine.Order) (machine.Outcome, error) {
	source := order.Template
	description := fmt.Sprintf("nodetend: version %s with %s", source.Version, strings.TrimSpace(phrase.List(order.Types)+" "+order.Image))
	data := &types.RequestLaunchTemplateData{ImageId: cloud.Optional(order.Image)}
	if len(order.Types) > 0 {
		data.InstanceType = types.InstanceType(order.Types[0])
	}

	all := &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &source.ID}
	for pages := ec2.NewDescribeLaunchTemplateVersionsPaginator(c.api, all); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if gone(err) {
			return machine.Outcome{Result: machine.Invalid, Message: "the launch template is gone"}, nil
		} else if err != nil {
			return machine.Outcome{}, fmt.Errorf("listing the versions of %s: %w", source.ID, err)
		}
		for _, v := range page.LaunchTemplateVersions {
			if aws.ToString(v.VersionDescription) == description {
				return cloud.Outcome(number(v), nil)
			}
			if number(v) == source.Version {
				if data.BlockDeviceMappings, err = restate(v.LaunchTemplateData.BlockDeviceMappings); err != nil {
					return machine.Outcome{}, err
				}
			}
		}
	}

	out, err := c.api.CreateLaunchTemplateVersion(ctx, &ec2.CreateLaunchTemplateVersionInput{
		LaunchTemplateId: &source.ID, SourceVersion: &source.Version, VersionDescription: &description,
		ClientToken: new(group.Digest(source.ID, description)), LaunchTemplateData: data,
	})
	if err != nil {
		return cloud.Outcome("", err)
	}
	return cloud.Outcome(number(*out.LaunchTemplateVersion), nil)
}

// restate repeats the block devices, whose snapshots a new version would otherwise lose.
// The SDK has two types for them, with the same fields.
func restate(devices []types.LaunchTemplateBlockDeviceMapping) (request []types.LaunchTemplateBlockDeviceMappingRequest, err error) {
	data, err := json.Marshal(devices)
	if err == nil {
		err = json.Unmarshal(data, &request)
	}
	if err != nil {
		return nil, fmt.Errorf("copying the block devices: %w", err)
	}
	return request, nil
}
