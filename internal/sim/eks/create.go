package eks

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Traits are the settings of a node group that no update in the simulator changes.
type Traits struct {
	Labels           map[string]string `json:"labels,omitempty"`
	Taints           []Taint           `json:"taints,omitempty"`
	CapacityType     string            `json:"capacityType,omitempty"`
	NodeRole         string            `json:"nodeRole,omitempty"`
	DiskSize         int               `json:"diskSize,omitempty"`
	RemoteAccess     json.RawMessage   `json:"remoteAccess,omitempty"`
	NodeRepairConfig json.RawMessage   `json:"nodeRepairConfig,omitempty"`
	WarmPoolConfig   *WarmPoolConfig   `json:"warmPoolConfig,omitempty"`
}

// CapacityBlock is the capacity type of a group in a Capacity Block for ML.
const CapacityBlock = "CAPACITY_BLOCK"

// WarmPoolConfig is a warm pool of MinSize instances.
type WarmPoolConfig struct {
	Enabled bool `json:"enabled"`
	MinSize int  `json:"minSize"`
}

// Taint is a Kubernetes taint as EKS spells it, with an effect such as NO_SCHEDULE.
type Taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}

// CreateRequest is the input of CreateNodegroup.
type CreateRequest struct {
	Traits
	NodegroupName, AMIType, Version, ReleaseVersion, ClientRequestToken string

	ScalingConfig          struct{ MinSize, DesiredSize, MaxSize int }
	Subnets, InstanceTypes []string
	LaunchTemplate         *TemplateRef
	UpdateConfig           UpdateConfig
	Tags                   map[string]string
}

// largestGroup stands for the quota of nodes in a group, which AWS raises on request.
const largestGroup = 20_000

func decodeCreate(in *Request, body []byte) error {
	in.Create = new(CreateRequest)
	sizes := &in.Create.ScalingConfig
	sizes.MinSize, sizes.DesiredSize, sizes.MaxSize = 1, 2, 2
	err := wire.DecodeJSON(body, in.Create)
	in.Nodegroup = in.Create.NodegroupName
	return err
}

// authoriseCreate adds the tags asked for, the passing of the node role, and the use of a launch template.
func (s *Service) authoriseCreate(call *wire.Call, r *CreateRequest) {
	call.Conditions = map[string][]string{"aws:TagKeys": slices.Sorted(maps.Keys(r.Tags))}
	for key, value := range r.Tags {
		call.Conditions["aws:RequestTag/"+key] = []string{value}
	}
	call.Needs = append(call.Permissions(), ec2.PassRole(r.NodeRole, "eks"))
	if ref := r.LaunchTemplate; ref != nil {
		if t := s.scaling.EC2.Template(ref.ID, ref.Name); t != nil {
			call.Needs = append(call.Needs, s.scaling.EC2.LaunchRights(t)...)
		}
	}
}

func (s *Service) createNodegroup(by wire.Caller, in *Request) (any, error) {
	c, err := s.findCluster(in)
	if err != nil {
		return nil, err
	}
	r := in.Create
	if err := checkToken(r.ClientRequestToken); err != nil {
		return nil, err
	}
	if g := c.groups[r.NodegroupName]; g != nil && r.ClientRequestToken != "" && g.spec.token == r.ClientRequestToken {
		return g.json(), nil
	}
	spec := Spec{
		Cluster: c.Name, Name: r.NodegroupName, Zones: len(r.Subnets), Kubernetes: cmp.Or(r.Version, c.Kubernetes), AMIType: r.AMIType,
		Sizes:   autoscaling.Sizes{Min: r.ScalingConfig.MinSize, Desired: r.ScalingConfig.DesiredSize, Max: r.ScalingConfig.MaxSize},
		Release: r.ReleaseVersion, Config: r.UpdateConfig, Tags: r.Tags, Traits: r.Traits, By: by, token: r.ClientRequestToken,
	}
	if len(r.InstanceTypes) > 0 {
		spec.InstanceType, spec.OtherTypes = r.InstanceTypes[0], r.InstanceTypes[1:]
	}
	if err := cmp.Or(s.applyTemplate(&spec, r), s.checkCreate(c, spec, r)); err != nil {
		return nil, err
	}
	g, err := s.Create(spec)
	if err != nil {
		return nil, err
	}
	return g.json(), nil
}

// applyTemplate finds the launch template, which decides the default AMI type and rules some fields out.
func (s *Service) applyTemplate(spec *Spec, r *CreateRequest) error {
	spec.AMIType = cmp.Or(r.AMIType, "AL2023_x86_64_STANDARD")
	ref := r.LaunchTemplate
	if ref == nil {
		return nil
	}
	if (ref.ID == "") == (ref.Name == "") {
		return errIDOrName
	}
	spec.LaunchTemplate = s.scaling.EC2.Template(ref.ID, ref.Name)
	if spec.LaunchTemplate == nil {
		return invalidParameter("Launch template could not be found : %s", ref.ID+ref.Name)
	}
	spec.TemplateVersion = ref.Version
	_, own, err := templateVersion(spec.LaunchTemplate, ref.Version)
	switch {
	case err != nil:
		return err
	case r.DiskSize != 0:
		return invalidParameter("Disk size must be specified within the launch template.")
	case r.RemoteAccess != nil:
		return invalidParameter("Remote access configuration cannot be specified with a launch template.")
	case own.InstanceType != "" && len(r.InstanceTypes) > 0:
		return invalidRequest("Cannot specify instance types in both the launch template and the API request.")
	case own.Image != "":
		spec.AMIType = cmp.Or(r.AMIType, "CUSTOM")
		return checkCustom(VersionRequest{LaunchTemplate: ref, Kubernetes: r.Version, Release: r.ReleaseVersion})
	}
	return nil
}

func (s *Service) checkCreate(c *Cluster, spec Spec, r *CreateRequest) error {
	for _, key := range slices.Sorted(maps.Keys(r.Tags)) {
		if strings.HasPrefix(strings.ToLower(key), "aws:") {
			return invalidParameter("Tag keys cannot start with the reserved prefix aws: (%s)", key)
		}
	}
	amiType, _ := FindAMIType(spec.AMIType)
	for _, name := range r.InstanceTypes {
		if s.scaling.EC2.Unlaunchable(name, "", amiType.Architecture()) != "" {
			return invalidParameter("[%s] is not a valid instance type for requested amiType %s", name, spec.AMIType)
		}
	}
	switch {
	case r.NodeRole == "" || len(r.Subnets) == 0:
		return invalidParameter("nodeRole and subnets are required")
	case spec.Sizes.Desired > largestGroup:
		return wire.Errorf("ResourceLimitExceededException", "A node group can have at most %d nodes", largestGroup)
	case c.admits(spec) != nil:
		return c.admits(spec)
	case s.refused[r.ReleaseVersion]:
		return invalidParameter("Requested Nodegroup release version %s is invalid.", r.ReleaseVersion)
	case !slices.Equal(slices.Sorted(slices.Values(r.Subnets)), autoscaling.Subnets(len(r.Subnets))):
		return wire.Unimplemented("subnets other than those of the first zones, such as %v", autoscaling.Subnets(2))
	}
	return spec.Config.fits(spec.Sizes)
}

func (s *Service) deleteNodegroup(by wire.Caller, in *Request) (any, error) {
	g, err := s.findNodegroup(in)
	if err != nil {
		return nil, err
	}
	if g.status != Deleting {
		g.DeletedBy = by
		g.Delete()
	}
	return g.json(), nil
}
