package autoscaling

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Write is the Input of a call that changes a group.
type Write struct {
	Group       string
	Sizes       Edit
	InstanceIDs []string
	Protected   bool
	Source      *Source // nil unless the call gives a valid launch template
}

// fields are the request members that each operation implements.
var fields = map[string][]string{
	"DescribeAccountLimits":     {},
	"DescribeAutoScalingGroups": {"AutoScalingGroupNames", "Filters", "IncludeInstances", "MaxRecords", "NextToken"},
	"DescribeInstanceRefreshes": {"AutoScalingGroupName", "MaxRecords", "NextToken"},
	"DescribeScalingActivities": {"AutoScalingGroupName", "Filters", "MaxRecords", "NextToken"},
	"UpdateAutoScalingGroup":    {"AutoScalingGroupName", "MinSize", "DesiredCapacity", "MaxSize", "LaunchTemplate", "MixedInstancesPolicy"},
	"CreateOrUpdateTags":        {"Tags"},
	"DeleteTags":                {"Tags"},
	"SetDesiredCapacity":        {"AutoScalingGroupName", "DesiredCapacity", "HonorCooldown"},
	"SetInstanceProtection":     {"AutoScalingGroupName", "InstanceIds", "ProtectedFromScaleIn"},
}

// Name implements wire.Service.
func (*Service) Name() string { return "autoscaling" }

// Decode implements wire.Service.
func (s *Service) Decode(_ *http.Request, body []byte) (*wire.Call, error) {
	form, err := url.ParseQuery(string(body))
	if err != nil {
		return nil, fmt.Errorf("read an Auto Scaling request: %w", err)
	}
	operation := form.Get("Action")
	if err := checkImplemented(operation, form); err != nil {
		return nil, err
	}
	call := &wire.Call{
		Action:   "autoscaling:" + operation,
		Input:    form,
		Protocol: wire.Query{Namespace: "http://autoscaling.amazonaws.com/doc/2011-01-01/", Operation: operation},
	}
	switch operation {
	case "DescribeAccountLimits":
		call.Do = func(wire.Caller) (any, error) { return s.describeLimits(), nil }
	case "DescribeAutoScalingGroups":
		call.Do = func(wire.Caller) (any, error) { return s.describeGroups(form) }
	case "DescribeInstanceRefreshes":
		call.Do = func(wire.Caller) (any, error) { return s.describeRefreshes(form) }
	case "DescribeScalingActivities":
		call.Do = func(wire.Caller) (any, error) { return s.describeActivities(form) }
	case "CreateOrUpdateTags", "DeleteTags":
		err = s.decodeTags(call, operation == "DeleteTags", form)
	default:
		s.decodeWrite(call, operation, form)
	}
	return call, err
}

// aim gives a call the group as its resource, and the group's tags as conditions.
func (s *Service) aim(call *wire.Call, name string) {
	call.Resources, call.Conditions = []string{s.groupARN("*", name)}, map[string][]string{}
	g := s.groups[name]
	if g == nil {
		return
	}
	call.Resources = []string{g.ARN}
	for key, value := range g.Tags {
		call.Conditions["autoscaling:ResourceTag/"+key] = []string{value}
		call.Conditions["aws:ResourceTag/"+key] = []string{value}
	}
}

func checkImplemented(operation string, form url.Values) error {
	known, ok := fields[operation]
	if !ok {
		return wire.Unimplemented("autoscaling:%s", operation)
	}
	for _, key := range slices.Sorted(maps.Keys(form)) {
		field, _, _ := strings.Cut(key, ".")
		if field != "Action" && field != "Version" && !slices.Contains(known, field) {
			return wire.Unimplemented("%s in autoscaling:%s", field, operation)
		}
		if field == "MixedInstancesPolicy" && !policyMember.MatchString(key) {
			return wire.Unimplemented("%s in autoscaling:%s", key, operation)
		}
	}
	if form.Get("HonorCooldown") == "true" {
		return wire.Unimplemented("cooldowns")
	}
	return nil
}

func (s *Service) decodeWrite(call *wire.Call, operation string, form url.Values) {
	var malformed error
	size := func(field string) *int {
		n, err := number(form, field)
		if err != nil {
			malformed = err
		}
		return n
	}
	in := &Write{
		Group:       form.Get("AutoScalingGroupName"),
		Sizes:       Edit{Min: size("MinSize"), Desired: size("DesiredCapacity"), Max: size("MaxSize")},
		InstanceIDs: wire.Members(form, "InstanceIds"),
		Protected:   form.Get("ProtectedFromScaleIn") == "true",
	}
	g := s.groups[in.Group]

	call.Input = in
	s.aim(call, in.Group)
	for _, field := range []string{"MinSize", "MaxSize"} {
		if form.Has(field) {
			call.Conditions["autoscaling:"+field] = form[field]
		}
	}
	if g != nil {
		var err error
		in.Source, err = s.readSource(form, g)
		malformed = cmp.Or(malformed, err)
	}
	if in.Source != nil {
		call.Conditions["autoscaling:LaunchTemplateVersionSpecified"] = []string{strconv.FormatBool(!strings.HasPrefix(in.Source.Version, "$"))}
		call.Needs = append(call.Permissions(), in.Source.rights(s.EC2)...)
	}

	call.Do = func(caller wire.Caller) (any, error) {
		by := Actor{Party: Client, Caller: caller}
		switch {
		case malformed != nil:
			return nil, malformed
		case g == nil:
			return nil, notFound(in.Group)
		case operation == string(UpdateGroup):
			return nil, g.update(by, in.Sizes, in.Source)
		case operation != string(SetDesired):
			return nil, g.Protect(by, in.Protected, in.InstanceIDs...)
		case in.Sizes.Desired == nil:
			return nil, invalid("Value null at 'desiredCapacity' failed to satisfy constraint: Member must not be null")
		default:
			return nil, g.SetDesiredCapacity(by, *in.Sizes.Desired)
		}
	}
}

// number reads an optional whole number.
func number(form url.Values, field string) (n *int, err error) {
	if form.Has(field) {
		n = new(int)
		if *n, err = strconv.Atoi(form.Get(field)); err != nil {
			return nil, wire.Errorf("MalformedInput", "%s must be a whole number", field)
		}
	}
	return n, nil
}

func invalid(format string, args ...any) error {
	return wire.Errorf("ValidationError", format, args...)
}

func notFound(name string) error {
	return invalid("AutoScalingGroup name not found - AutoScalingGroup '%s' not found", name)
}
