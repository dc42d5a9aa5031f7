package autoscaling

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"

	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Source is a user's launch template, as a self-managed group refers to it.
type Source struct {
	Template *ec2.LaunchTemplate
	Version  string // a number, $Latest or $Default
	// Mixed puts the template inside a MixedInstancesPolicy, which may have Overrides.
	Mixed     bool
	Overrides []Override
}

// Override is an instance type that takes the place of the template's. Only the first is ever launched.
type Override struct {
	InstanceType     string
	WeightedCapacity string `xml:",omitempty"`
	Image            string `xml:"ImageId,omitempty"` // It wins over the template's.
}

func (s *Source) resolve() Template {
	n := s.Template.Number(s.Version)
	v := s.Template.Versions[n-1]
	t := Template{ID: s.Template.ID, Name: s.Template.Name, Version: n, InstanceType: v.InstanceType, Image: v.Image}
	if len(s.Overrides) > 0 {
		t.InstanceType, t.Weight = s.Overrides[0].InstanceType, s.Overrides[0].WeightedCapacity
		t.Image = cmp.Or(s.Overrides[0].Image, t.Image)
	}
	return t
}

const (
	plainTemplate  = "LaunchTemplate."
	policyTemplate = "MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification."
	policyOverride = "MixedInstancesPolicy.LaunchTemplate.Overrides.member.%d."
)

var policyMember = regexp.MustCompile(`^MixedInstancesPolicy\.LaunchTemplate\.` +
	`(LaunchTemplateSpecification\.\w+|Overrides(\.member\.\d+\.(InstanceType|WeightedCapacity|ImageId))?)$`)

// readSource reads the launch template of an UpdateAutoScalingGroup, and returns nil
// if it has none. A plain template ends a policy; a policy keeps the overrides that it leaves out.
func (s *Service) readSource(form url.Values, g *Group) (*Source, error) {
	names := func(prefix string) bool {
		return form.Has(prefix+"LaunchTemplateId") || form.Has(prefix+"LaunchTemplateName")
	}
	prefix := plainTemplate
	switch plain, mixed := names(plainTemplate), names(policyTemplate); {
	case plain && mixed:
		return nil, invalid("Valid requests must contain either LaunchTemplate, LaunchConfigurationName, " +
			"InstanceId or MixedInstancesPolicy parameter.")
	case mixed:
		prefix = policyTemplate
	case !plain:
		return nil, nil //nolint:nilnil // The call leaves the template alone.
	}
	if g.managed {
		return nil, wire.Unimplemented("a new launch template for a managed group's Auto Scaling group")
	}
	id, name := form.Get(prefix+"LaunchTemplateId"), form.Get(prefix+"LaunchTemplateName")
	to := &Source{Template: s.EC2.Template(id, name), Version: cmp.Or(form.Get(prefix+"Version"), "$Default"), Mixed: prefix == policyTemplate}
	switch {
	case id != "" && name != "":
		return nil, invalid("Valid requests must contain either launchTemplateId or LaunchTemplateName")
	case to.Template == nil:
		return nil, invalid("You must use a valid fully-formed launch template. The specified launch template does not exist.")
	case to.Template.Number(to.Version) == 0:
		return nil, invalid("You must use a valid fully-formed launch template. The specified version %s does not exist.", to.Version)
	}
	for n := 1; form.Has(fmt.Sprintf(policyOverride, n) + "InstanceType"); n++ {
		member := fmt.Sprintf(policyOverride, n)
		override := Override{form.Get(member + "InstanceType"), form.Get(member + "WeightedCapacity"), form.Get(member + "ImageId")}
		to.Overrides = append(to.Overrides, override)
	}
	if to.Mixed && to.Overrides == nil && g.Source != nil && !form.Has("MixedInstancesPolicy.LaunchTemplate.Overrides") {
		to.Overrides = slices.Clone(g.Source.Overrides)
	}
	t := to.resolve()
	if why := s.EC2.Unlaunchable(t.InstanceType, t.Image, ""); why != "" {
		return nil, invalid("You must use a valid fully-formed launch template. %s", why)
	}
	return to, nil
}

// rights are what a caller needs to give a group this source.
func (s *Source) rights(compute *ec2.Service) []wire.Permission {
	rights := compute.LaunchRights(s.Template)
	if s.Template.Versions[s.resolve().Version-1].Profile != "" {
		rights = append(rights, ec2.PassRole(compute.NodeRole(), "ec2"))
	}
	return rights
}
