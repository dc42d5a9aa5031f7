// Package ec2 simulates what node groups take from EC2: launch templates, images, instances, their types, and subnets.
package ec2

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Service is EC2 in one Region of one account.
type Service struct {
	// Images holds the images that the account owns or is shared, by id. It may be changed.
	Images map[string]Image
	// Subnets, if set, lists the VPC's subnets as they are now.
	Subnets func() ([]Subnet, error)
	// Instances, if set, lists the instances as they are now.
	Instances func() []Instance

	network      *wire.Network
	byID, byName map[string]*LaunchTemplate
}

// New returns a service with no launch templates and no images.
func New(network *wire.Network) *Service {
	return &Service{Images: map[string]Image{}, network: network, byID: map[string]*LaunchTemplate{}, byName: map[string]*LaunchTemplate{}}
}

// NodeRole returns the IAM role of the simulated nodes, and of their instance profile.
func (s *Service) NodeRole() string { return s.network.Home.Principal("role/eks-node") }

// LaunchTemplate is a launch template with all its versions.
type LaunchTemplate struct {
	ID, Name string
	Versions []TemplateVersion // version 1 first
	Default  int               // 0 means 1

	tags []tagXML
}

// TemplateVersion is what one version of a launch template sets, if anything.
type TemplateVersion struct {
	InstanceType, Image string
	UserData, Profile   string
	Volumes             []Volume
	Description         string
	CreatedAt           time.Time

	inert          inert
	token, request string
}

// Volume is a block device mapping.
type Volume struct {
	Device   string `xml:"deviceName"`
	Size     string `xml:"ebs>volumeSize,omitempty"`
	Snapshot string `xml:"ebs>snapshotId,omitempty"`
}

// Add makes a launch template known.
func (s *Service) Add(t *LaunchTemplate) { s.byID[t.ID], s.byName[t.Name] = t, t }

// Template finds a launch template by its id or, without one, by its name. It returns nil if there is none.
func (s *Service) Template(id, name string) *LaunchTemplate {
	if id != "" {
		return s.byID[id]
	}
	return s.byName[name]
}

func (s *Service) templateARN(id string) string {
	return s.network.Home.ARN("ec2", "launch-template/"+id)
}

// Number resolves a number, $Latest, or $Default, for which "" stands too. It returns 0 if there is no such version.
func (t *LaunchTemplate) Number(version string) int {
	switch version {
	case "$Latest":
		return len(t.Versions)
	case "$Default", "":
		return max(t.Default, 1)
	}
	if n, err := strconv.Atoi(version); err == nil && n >= 1 && n <= len(t.Versions) {
		return n
	}
	return 0
}

// LaunchRights is what IAM is asked when a service checks that its caller could launch from the template.
func (s *Service) LaunchRights(t *LaunchTemplate) []wire.Permission {
	home, arn := s.network.Home, s.templateARN(t.ID)
	resources := []string{arn, "arn:" + wire.Partition + ":ec2:" + home.Region + "::image/*"}
	for _, kind := range []string{"instance", "volume", "network-interface", "subnet", "security-group"} {
		resources = append(resources, home.ARN("ec2", kind+"/*"))
	}
	var rights []wire.Permission
	conditions := map[string][]string{"ec2:LaunchTemplate": {arn}}
	for _, resource := range resources {
		rights = append(rights, wire.Permission{Action: "ec2:RunInstances", Resource: resource, Conditions: conditions})
	}
	// Any template may tag what it launches, and then the launch needs this too.
	// https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/supported-iam-actions-tagging.html
	onCreation := map[string][]string{"ec2:CreateAction": {"RunInstances"}}
	for _, kind := range []string{"instance", "volume", "network-interface"} {
		rights = append(rights, wire.Permission{Action: "ec2:CreateTags", Resource: home.ARN("ec2", kind+"/*"), Conditions: onCreation})
	}
	return rights
}

// PassRole is the right to hand a role to a service.
func PassRole(role, service string) wire.Permission {
	conditions := map[string][]string{"iam:PassedToService": {service + ".amazonaws.com"}}
	return wire.Permission{Action: "iam:PassRole", Resource: role, Conditions: conditions}
}

// Unlaunchable says why EC2 would refuse a launch, or returns "". An image of
// EKS's choosing has no id here, and comes with its architecture instead.
func (s *Service) Unlaunchable(instanceType, image, architecture string) string {
	t, known := FindInstanceType(instanceType)
	own, exists := s.Images[image]
	architecture = cmp.Or(own.Architecture, architecture)
	switch {
	case !known:
		return fmt.Sprintf("The specified instance type %s is not valid.", instanceType)
	case !exists && strings.HasPrefix(image, "ami-"):
		return fmt.Sprintf("The image id '[%s]' does not exist.", image)
	case exists && own.State != Available:
		return fmt.Sprintf("AMI '%s' is %s, and cannot be run.", image, own.State)
	case architecture != "" && architecture != t.Architecture:
		return fmt.Sprintf("The architecture '%s' of the specified instance type does not match the architecture '%s' of the specified AMI.",
			t.Architecture, architecture)
	}
	return ""
}
