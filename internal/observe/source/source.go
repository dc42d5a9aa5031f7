// Package source reads where a channel's releases are published: AWS's public parameter, or the image-source of a custom AMI.
// It stands apart from observe so that the poll links no decision.
package source

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/cloud/ec2"
	"github.com/nodetend/nodetend/internal/cloud/params"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
)

// Reader has what it takes to read any channel.
type Reader struct {
	Params *params.Client
	EC2    *ec2.Client
	Rights group.Rights
	Now    func() time.Time
}

// Recommended is the newest release of a channel that may be taken. If there is none, its Name is empty, and Trouble may say why.
func (r Reader) Recommended(ctx context.Context, channel release.Channel) (release.Release, error) {
	if channel.Source == "" {
		return r.Params.Recommended(ctx, channel)
	}
	history, err := r.Read(ctx, release.History{Channel: channel})
	if err != nil || history.Trouble != "" {
		return release.Release{Trouble: history.Trouble}, err
	}
	return history.Recommended(), nil
}

// Read brings a history up to date. What a person must put right in an image-source is the history's Trouble, and no error.
func (r Reader) Read(ctx context.Context, known release.History) (release.History, error) {
	if known.Channel.Source == "" {
		pointer, err := r.Params.Recommended(ctx, known.Channel)
		if err != nil || pointer.Name == "" {
			return known, err
		}
		return known.Pointing(pointer), nil
	}
	history, err := r.readImages(ctx, known)
	if why, lasting := errors.AsType[trouble](err); lasting {
		known.Trouble = string(why)
		return known, nil
	}
	return history, err
}

// trouble is a failure that another try won't end.
type trouble string

func (t trouble) Error() string { return string(t) }

func troublef(format string, args ...any) error { return trouble(fmt.Sprintf(format, args...)) }

// refusal makes trouble of AWS's answer, unless that will pass.
func refusal(err error, doing string) error {
	if err == nil || !cloud.Refused(err) {
		return err
	}
	return troublef("%s failed with %s", doing, cloud.Brief(err))
}

func (r Reader) readImages(ctx context.Context, known release.History) (release.History, error) {
	place := known.Channel.Place()
	if !r.Rights.LaunchTemplates {
		return known, trouble("image-source needs the stack's parameter AllowLaunchTemplates")
	}
	if place.Parameter() != "" {
		return r.readParameter(ctx, known, place.Parameter())
	}
	owner, pattern := place.Search()
	images, err := r.EC2.SearchImages(ctx, owner, pattern)
	return known.Finding(images, r.Now()), refusal(err, "the search for "+string(place))
}

func (r Reader) readParameter(ctx context.Context, known release.History, name string) (release.History, error) {
	value, written, err := r.Params.Get(ctx, name)
	id := strings.ToLower(strings.Trim(value, " \t\r\n\"'"))
	switch {
	case cloud.Is(err, "AccessDeniedException"):
		return known, troublef("reading %s is denied, and the stack may read only what its parameter ImageParameterArns lists", name)
	case cloud.Is(err, "ParameterNotFound"):
		return known, troublef("there is no parameter %s", name)
	case err != nil:
		return known, refusal(err, "reading "+name)
	case id == "" || release.ImageOf(id) != id:
		// The value stays out of the message, since the wrong parameter may hold a secret.
		return known, troublef("%s does not hold an AMI's id as plain text", name)
	}
	images, err := r.EC2.Images(ctx, append(known.ImageIDs(), id))
	return known.PointingAtImage(id, written, images, r.Now()), refusal(err, "describing "+id)
}
