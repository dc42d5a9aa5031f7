package eks

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Spec describes a new node group. Its cluster is added if need be.
type Spec struct {
	Cluster, Name string
	Sizes         autoscaling.Sizes
	Zones         int
	Kubernetes    string
	AMIType       string
	Release       string   // "" for the latest; ignored for CUSTOM, whose launch template names the image
	InstanceType  string   // ignored if the launch template names one; t3.medium if neither does
	OtherTypes    []string // listed after InstanceType, and never launched
	Config        UpdateConfig
	Traits        Traits
	// LaunchTemplate is the user's own, used at TemplateVersion or else its default. CUSTOM needs one.
	LaunchTemplate  *LaunchTemplate
	TemplateVersion string
	Tags            map[string]string
	Issues          []Issue
	// Scaling is what someone has set on the Auto Scaling group, behind EKS's back. The warm pool comes from Traits.
	Scaling autoscaling.Settings
	By      wire.Caller

	token string
}

// Seed adds a node group that has long been running.
func (s *Service) Seed(spec Spec) (*Nodegroup, error) {
	g, err := s.add(spec, s.scaling.Seed)
	if err != nil {
		return nil, err
	}
	g.setStatus(Active)
	g.createdAt = g.createdAt.Add(-autoscaling.SeedAge)
	g.modifiedAt = g.createdAt
	return g, nil
}

// Create is CreateNodegroup: the group is CREATING while its nodes launch.
// Until a cluster has been upgraded, its version follows from its groups, so any version will do.
func (s *Service) Create(spec Spec) (*Nodegroup, error) {
	if c := s.clusters[spec.Cluster]; c != nil && c.upgraded {
		if err := c.admits(spec); err != nil {
			return nil, err
		}
	}
	g, err := s.add(spec, s.scaling.Create)
	if err != nil {
		return nil, err
	}
	s.engine.After(s.options.CreateGroup, g.finishCreation)
	g.setStatus(Creating)
	return g, nil
}

// creationPoll is how often EKS looks again at a new group whose nodes are late.
const creationPoll = 30 * time.Second

func (g *Nodegroup) finishCreation() {
	switch e := g.service.engine; {
	case g.status != Creating:
	case g.ASG.InService() >= min(g.spec.Sizes.Desired, g.ASG.Sizes().Desired):
		g.setStatus(Active)
	case e.Now().Sub(g.createdAt) >= joinDeadline:
		g.Issues = []Issue{{Code: string(NodeCreationFailure), Message: "Instances failed to join the kubernetes cluster"}}
		g.setStatus(CreateFailed)
	default:
		e.After(creationPoll, g.finishCreation)
	}
}

// Delete is DeleteNodegroup, at any moment. An update in progress fails.
func (g *Nodegroup) Delete() {
	if g.status == Deleting || g.status == Deleted {
		return
	}
	g.setStatus(Deleting)
	if n := len(g.updates); n > 0 && g.updates[n-1].Status == InProgress {
		g.updates[n-1].end(Failed, Issue{Code: "Unknown", Message: "Node group " + g.Name + " is being deleted"})
	}
	g.ASG.Delete(autoscaling.Actor{Party: autoscaling.EKS, Caller: g.DeletedBy})
	g.service.engine.After(g.service.options.DeleteGroup, func() {
		delete(g.Cluster.groups, g.Name)
		g.setStatus(Deleted)
		if g.whenGone != nil {
			g.whenGone()
		}
	})
}

// Recreate deletes the group and, once it is gone, creates it again as it was
// first specified. OnStatus tells of the new group. If another has taken the
// name by then, that one stands. In a cluster that has been upgraded it gets the
// new version's latest release, or stays deleted if its AMI type has none.
func (g *Nodegroup) Recreate() {
	s := g.service
	g.whenGone = func() {
		if s.Nodegroup(g.Cluster.Name, g.Name) != nil {
			return
		}
		spec := g.spec
		spec.By, spec.token = wire.Caller{}, ""
		if c := g.Cluster; c.upgraded {
			if spec.Kubernetes != c.Kubernetes {
				spec.Kubernetes, spec.Release = c.Kubernetes, ""
			}
			if c.admits(spec) != nil {
				return
			}
		}
		if _, err := s.Create(spec); err != nil {
			s.engine.Fail(fmt.Errorf("create node group %s again: %w", g.Name, err))
		}
	}
	if g.status == Deleted {
		g.whenGone()
	}
	g.Delete()
}

func (s *Service) add(spec Spec, newASG func(autoscaling.Spec) (*autoscaling.Group, error)) (*Nodegroup, error) {
	g, err := s.specify(spec)
	if err != nil {
		return nil, err
	}
	id := s.engine.UUIDOf("nodegroup")
	template := autoscaling.Template{ID: fmt.Sprintf("lt-0%016x", s.engine.ID("template")), Name: "eks-" + id}
	g.ownTemplate = &LaunchTemplate{ID: template.ID, Name: template.Name}
	if s.Admit != nil {
		s.Admit(spec, g)
	}
	if pool := g.WarmPoolConfig; pool != nil && pool.Enabled {
		spec.Scaling.WarmPool = pool.MinSize
	}
	g.ASG, err = newASG(autoscaling.Spec{
		Name:     "eks-" + spec.Name + "-" + id,
		Sizes:    spec.Sizes,
		Zones:    spec.Zones,
		Template: g.nextCopy(template, g.Software),
		Managed:  true,
		Settings: spec.Scaling,
		Tags: map[string]string{
			"eks:cluster-name":                          spec.Cluster,
			"eks:nodegroup-name":                        spec.Name,
			"k8s.io/cluster-autoscaler/enabled":         "true",
			"k8s.io/cluster-autoscaler/" + spec.Cluster: "owned",
			"kubernetes.io/cluster/" + spec.Cluster:     "owned",
		},
	})
	if err != nil {
		return nil, err
	}
	g.ARN = s.network.Home.ARN("eks", "nodegroup/"+spec.Cluster+"/"+spec.Name+"/"+id)
	g.Cluster = s.AddCluster(spec.Cluster, spec.Kubernetes)
	g.Cluster.groups[g.Name] = g
	s.owners[g.ASG] = g
	s.scaling.EC2.Add(g.ownTemplate)
	if _, known := s.latest[g.AMIType.Parameter(g.Kubernetes)]; !known {
		s.Publish(g.AMIType, g.Kubernetes, g.Release)
	}
	return g, nil
}

var (
	clusterName   = regexp.MustCompile(`^[0-9A-Za-z][\w-]{0,99}$`)
	nodegroupName = regexp.MustCompile(`^[0-9A-Za-z][\w-]{0,62}$`)
)

const defaultDiskSize = 20 // GiB

// specify checks a spec and fills in what it leaves out.
func (s *Service) specify(spec Spec) (*Nodegroup, error) {
	amiType, known := FindAMIType(spec.AMIType)
	switch {
	case !known:
		return nil, invalidParameter("AMI type %s is not valid", spec.AMIType)
	case !clusterName.MatchString(spec.Cluster) || !nodegroupName.MatchString(spec.Name):
		return nil, invalidParameter("The name %s/%s contains invalid characters or is too long", spec.Cluster, spec.Name)
	case s.Nodegroup(spec.Cluster, spec.Name) != nil:
		return nil, inUse("NodeGroup already exists with name %s and cluster name %s", spec.Name, spec.Cluster)
	}
	g := &Nodegroup{
		Name:           spec.Name,
		AMIType:        amiType,
		Software:       Software{Kubernetes: spec.Kubernetes, Release: cmp.Or(spec.Release, s.latestRelease(amiType, spec.Kubernetes))},
		Config:         spec.Config.withDefault(),
		Traits:         spec.Traits,
		CreatedBy:      spec.By,
		LaunchTemplate: spec.LaunchTemplate,
		Tags:           map[string]string{},
		Issues:         spec.Issues,
		service:        s,
		spec:           spec,
		instanceType:   cmp.Or(spec.InstanceType, "t3.medium"),
		createdAt:      s.engine.Now(),
		scalingConfig:  spec.Sizes,
		byID:           map[string]*Update{},
		byToken:        map[string]*Update{},
	}
	maps.Copy(g.Tags, spec.Tags)
	g.CapacityType, g.NodeRole = cmp.Or(g.CapacityType, "ON_DEMAND"), cmp.Or(g.NodeRole, s.scaling.EC2.NodeRole())
	if spec.LaunchTemplate == nil {
		g.DiskSize = cmp.Or(g.DiskSize, defaultDiskSize)
	}

	var own TemplateVersion
	if spec.LaunchTemplate != nil {
		var err error
		if g.TemplateVersion, own, err = templateVersion(spec.LaunchTemplate, spec.TemplateVersion); err != nil {
			return nil, err
		}
	}
	if own.InstanceType != "" {
		g.instanceType = ""
	}
	if (amiType.Family == Custom) != (own.Image != "") {
		return nil, invalidParameter("A launch template names an image if, and only if, the AMI type is CUSTOM")
	}
	g.Release = cmp.Or(own.Image, g.Release)
	return g, cmp.Or(checkSizes(spec.Sizes), g.Config.check(), amiType.CheckRelease(g.Kubernetes, g.Release))
}
