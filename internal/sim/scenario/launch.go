package scenario

import (
	"cmp"
	"errors"
	"regexp"

	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/text/yamlfile"
)

// The values of a group's launch-template and mixed-instances.
const (
	None        = "none"
	WithType    = "with-type"
	WithoutType = "without-type"
	Weighted    = "weighted"
)

const defaultType, defaultARMType = "m5.large", "m6g.large"

// ImageID is the id of an AMI.
type ImageID string

// UnmarshalText reads a well-formed id.
func (id *ImageID) UnmarshalText(text []byte) error {
	*id = ImageID(text)
	if !ec2.IsImageID(string(text)) {
		return errors.New("an AMI id such as ami-0123456789abcdef0")
	}
	return nil
}

// AccountID is an account's twelve digits.
type AccountID string

var accountID = regexp.MustCompile(`^\d{12}$`)

// UnmarshalText reads a well-formed id.
func (id *AccountID) UnmarshalText(text []byte) error {
	*id = AccountID(text)
	if !accountID.Match(text) {
		return errors.New("an account's id, such as 999988887777")
	}
	return nil
}

// Image is an AMI that the account owns, or that Owner shares with it.
type Image struct {
	ID           ImageID      `key:"id" required:"true"`
	Name         string       `key:"name"`
	Tags         Map[Setting] `key:"tags"`
	State        string       `key:"state" oneof:"available|pending|failed|disabled|deregistered"`
	Architecture string       `key:"architecture" oneof:"x86_64|arm64"`
	Owner        AccountID    `key:"owner"`
	Age          *Duration    `key:"age"`
	DeprecatedIn *Duration    `key:"deprecated-in"`
	NotAllowed   bool         `key:"not-allowed"`
	// Parameter is pointed at the image.
	Parameter string `key:"parameter"`
	// ImageBuilder adds that service's event to a step.
	ImageBuilder bool `key:"image-builder"`
}

func (i *Image) setDefaults() { *i = Image{State: ec2.Available} }

// Process is one of an Auto Scaling group's processes.
type Process string

// UnmarshalText reads a name in any letter case.
func (p *Process) UnmarshalText(text []byte) error {
	name, err := oneOf(string(text),
		"Launch|Terminate|AddToLoadBalancer|AlarmNotification|AZRebalance|HealthCheck|InstanceRefresh|ReplaceUnhealthy|ScheduledActions")
	*p = Process(name)
	return err
}

// Taint is one of a group's taints.
type Taint struct {
	Key    string `key:"key" required:"true"`
	Value  string `key:"value"`
	Effect string `key:"effect" required:"true" oneof:"NO_SCHEDULE|NO_EXECUTE|PREFER_NO_SCHEDULE"`
}

// EditTemplate is someone's new version of a group's launch template, or new launch configuration.
type EditTemplate struct {
	Group        string  `key:"group" required:"true"`
	InstanceType string  `key:"instance-type"`
	Image        ImageID `key:"image"`
}

// OwnImage reports whether the group runs an image of the account's own, not a release of EKS's.
func (g Group) OwnImage() bool {
	return g.SelfManaged || g.Image != "" || g.AMIType.Details().Family == eks.Custom
}

// StartingAMIType is the group's AMI type, which an image of its own makes CUSTOM.
func (g Group) StartingAMIType() AMIType {
	if g.OwnImage() {
		return "CUSTOM"
	}
	return g.AMIType
}

// StartingType is the group's instance type. The default gives way to an ARM AMI type.
func (g Group) StartingType() string {
	if g.InstanceType == defaultType && g.AMIType.Details().Architecture() == ec2.ARM {
		return defaultARMType
	}
	return g.InstanceType
}

// HasTemplate reports whether the group has a launch template of the user's own.
func (g Group) HasTemplate() bool { return g.LaunchTemplate != None || g.OwnImage() && !g.SelfManaged }

func (c checker) launch(path string, g Group) error {
	t, known := ec2.FindInstanceType(g.StartingType())
	needs := cmp.Or(g.StartingAMIType().Details().Architecture(), t.Architecture)
	variant := g.MixedInstances != None || g.TemplateVersion != "number"
	switch {
	case !known || t.Architecture != needs:
		return c.Errorf(yamlfile.Join(path, "instance-type"), "found %s; expected a type that can run %s, such as %s or %s",
			yamlfile.Quote(g.InstanceType), g.AMIType, defaultType, defaultARMType)
	case !g.SelfManaged && (variant || g.ClusterTag != ""):
		return c.Errorf(path, `expected "mixed-instances", "template-version" and "cluster-tag" only with "self-managed"`)
	case !g.HasTemplate() && (variant || g.Snapshot):
		return c.Errorf(path, `expected a "launch-template" with "mixed-instances", "template-version" or "snapshot"`)
	case g.OverrideImage != "" && (!g.SelfManaged || !g.HasTemplate()):
		return c.Errorf(yamlfile.Join(path, "override-image"), `expected only with "self-managed" and a "launch-template"`)
	case g.OtherTypes != nil && (g.SelfManaged || g.LaunchTemplate == WithType):
		return c.Errorf(yamlfile.Join(path, "other-types"), "expected only for a managed group whose launch template names no type")
	}
	return nil
}

func (c checker) selfManaged(name string) bool {
	g, _ := c.Groups.Get(name)
	return g.SelfManaged
}
