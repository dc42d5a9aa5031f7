package autoscaling

import (
	"fmt"
	"maps"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// https://docs.aws.amazon.com/autoscaling/ec2/userguide/ec2-auto-scaling-tagging.html#tag_restrictions
const maxTags, maxTagKey, maxTagValue = 50, 128, 256

// TagWrite is the Input of CreateOrUpdateTags and DeleteTags.
type TagWrite struct {
	Group string
	Keys  []string
}

// tagRequest is one member of such a call.
type tagRequest struct{ group, resourceType, key, value, propagates string }

func readTags(form url.Values) []tagRequest {
	var tags []tagRequest
	for {
		prefix := fmt.Sprintf("Tags.member.%d.", len(tags)+1)
		if !form.Has(prefix + "Key") {
			return tags
		}
		tags = append(tags, tagRequest{
			group: form.Get(prefix + "ResourceId"), resourceType: form.Get(prefix + "ResourceType"),
			key: form.Get(prefix + "Key"), value: form.Get(prefix + "Value"), propagates: form.Get(prefix + "PropagateAtLaunch"),
		})
	}
}

func (s *Service) decodeTags(call *wire.Call, deletes bool, form url.Values) error {
	in, tags := &TagWrite{Group: form.Get("Tags.member.1.ResourceId")}, readTags(form)
	g := s.groups[in.Group]
	s.aim(call, in.Group)
	for _, t := range tags {
		if t.group != in.Group {
			return wire.Unimplemented("tags of several groups in one call")
		}
		in.Keys = append(in.Keys, t.key)
		call.Conditions["aws:RequestTag/"+t.key] = []string{t.value}
	}
	call.Input, call.Conditions["aws:TagKeys"] = in, in.Keys
	call.Do = func(caller wire.Caller) (any, error) {
		if g == nil {
			return nil, notFound(in.Group)
		}
		return nil, g.retag(Actor{Party: Client, Caller: caller}, tags, deletes)
	}
	return nil
}

// retag changes all of the tags or none.
func (g *Group) retag(by Actor, tags []tagRequest, deletes bool) error {
	if err := g.writable(by); err != nil {
		return err
	}
	after := maps.Clone(g.Tags)
	for _, t := range tags {
		if err := t.validate(deletes); err != nil {
			return err
		}
		after[t.key] = t.value
		if deletes {
			delete(after, t.key)
		}
	}
	own := 0
	for key := range after {
		if !reservedTag(key) {
			own++
		}
	}
	if own > maxTags {
		return wire.Errorf("LimitExceeded", "An Auto Scaling group may have at most %d tags.", maxTags)
	}
	g.keepPast()
	g.Tags = after
	for _, t := range tags {
		g.unpropagated[t.key] = !deletes && t.propagates == "false"
	}
	return nil
}

func reservedTag(key string) bool { return strings.HasPrefix(key, "aws:") }

func (t tagRequest) validate(deletes bool) error {
	switch {
	case t.resourceType != "auto-scaling-group":
		return invalid("The resource type of the tag %s must be auto-scaling-group.", t.key)
	case t.key == "" || utf8.RuneCountInString(t.key) > maxTagKey:
		return invalid("A tag's key must have 1 to %d characters.", maxTagKey)
	case utf8.RuneCountInString(t.value) > maxTagValue:
		return invalid("The value of the tag %s must have at most %d characters.", t.key, maxTagValue)
	case reservedTag(t.key):
		return invalid("The prefix aws: of the tag %s is reserved.", t.key)
	case !deletes && t.propagates == "":
		// The CLI's guide gives it for every tag, and the reference does not say what becomes of one without it.
		return invalid("PropagateAtLaunch must be set for the tag %s.", t.key)
	}
	return nil
}

// Discovered reports whether the Cluster Autoscaler of a cluster finds the group by its tags, whatever their values.
// https://github.com/kubernetes/autoscaler/blob/master/cluster-autoscaler/cloudprovider/aws/README.md#auto-discovery-setup
func (g *Group) Discovered(cluster string) bool {
	_, enabled := g.Tags["k8s.io/cluster-autoscaler/enabled"]
	_, owned := g.Tags["k8s.io/cluster-autoscaler/"+cluster]
	return enabled && owned
}
