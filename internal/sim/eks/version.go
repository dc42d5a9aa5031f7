package eks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// VersionRequest is the input of UpdateNodegroupVersion.
type VersionRequest struct {
	Kubernetes     string       `json:"version"`
	Release        string       `json:"releaseVersion"`
	LaunchTemplate *TemplateRef `json:"launchTemplate"`
	Force          bool         `json:"force"`
	Token          string       `json:"clientRequestToken"`
}

// TemplateRef names a version of a user's launch template.
type TemplateRef struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Version string `json:"version"`
}

// UpdateVersion is UpdateNodegroupVersion. It accepts older releases too.
func (g *Nodegroup) UpdateVersion(by wire.Caller, r VersionRequest) (*Update, error) {
	u, err := g.updateVersion(by, r)
	g.trail("UpdateNodegroupVersion", r.Token, u, err)
	return u, err
}

// tolerated are the health issues with which a version update may still begin.
var tolerated = []string{
	"AsgInstanceLaunchFailures", "InstanceLimitExceeded", "InsufficientFreeAddresses",
	"ClusterUnreachable", "Ec2LaunchTemplateVersionMismatch",
}

func (g *Nodegroup) updateVersion(by wire.Caller, r VersionRequest) (*Update, error) {
	if earlier, err := g.admit(VersionUpdate, r.Token); earlier != nil || err != nil {
		return earlier, err
	}
	if slices.ContainsFunc(g.Health(), func(i Issue) bool { return !slices.Contains(tolerated, i.Code) }) {
		return nil, invalidRequest("Nodegroup health has issues other than [ %s ]", strings.Join(tolerated, ", "))
	}
	to, err := g.resolve(r)
	if err != nil {
		return nil, err
	}
	if to == g.Software && g.service.options.NoChange == NoChangeRefused {
		return nil, invalidParameter("Nodegroup is already at release version %s", to.Release)
	}

	var params []Param
	if g.AMIType.Family != Custom {
		params = append(params, Param{"Version", to.Kubernetes}, Param{"ReleaseVersion", to.Release})
	}
	if r.LaunchTemplate != nil {
		params = append(params,
			Param{"LaunchTemplateName", g.LaunchTemplate.Name}, Param{"LaunchTemplateVersion", strconv.Itoa(to.TemplateVersion)})
	}
	u := g.record(VersionUpdate, by, r.Token, params)
	u.Software = to
	g.rollout = &rollout{Update: u, asg: g.ASG, options: &g.service.options, force: r.Force}
	g.rollout.start()
	return u, nil
}

// resolve works out what a request would have the group run.
func (g *Nodegroup) resolve(r VersionRequest) (Software, error) {
	to, s := g.Software, g.service
	var own TemplateVersion
	if r.LaunchTemplate != nil {
		var err error
		if to.TemplateVersion, own, err = g.resolveTemplate(*r.LaunchTemplate); err != nil {
			return to, err
		}
	}
	if g.AMIType.Family == Custom {
		to.Release = own.Image
		return to, checkCustom(r)
	}

	if s.options.FollowsCluster {
		to.Kubernetes = g.Cluster.Kubernetes
	}
	to.Kubernetes = cmp.Or(r.Kubernetes, to.Kubernetes)
	if err := g.checkVersion(to.Kubernetes); err != nil {
		return to, err
	}
	latest := s.latestRelease(g.AMIType, to.Kubernetes)
	to.Release = cmp.Or(r.Release, latest)
	if s.refused[to.Release] {
		if s.refused[latest] {
			latest = g.Release
		}
		return to, invalidParameter("Requested Nodegroup release version %s is invalid. Allowed release version is %s", to.Release, latest)
	}
	return to, g.AMIType.CheckRelease(to.Kubernetes, to.Release)
}

// checkVersion accepts the group's own Kubernetes version and the cluster's, which is never the older.
// While the control plane may go back, a group may go back ahead of it.
func (g *Nodegroup) checkVersion(version string) error {
	switch cluster := g.Cluster.Kubernetes; {
	case version == g.Kubernetes:
		return nil
	case version == cluster, g.Kubernetes == cluster && version == g.Cluster.rollbackVersion():
		return g.AMIType.CheckVersion(version)
	case Newer(version, cluster):
		return invalidParameter("Nodegroup Kubernetes version %s can't be greater than cluster version %s", version, cluster)
	default:
		return invalidParameter("Nodegroup Kubernetes version should be equal to Cluster kubernetes version %s "+
			"or NodeGroup kubernetes version %s", cluster, g.Kubernetes)
	}
}

func checkCustom(r VersionRequest) error {
	switch {
	case r.LaunchTemplate == nil:
		return invalidParameter("Launch template details can't be null for Custom ami type node group")
	case r.Kubernetes != "":
		return invalidParameter("You cannot specify the field kubernetesVersion when using custom AMIs.")
	case r.Release != "":
		return invalidParameter("You cannot specify the field releaseVersion when using custom AMIs.")
	}
	return nil
}

var errIDOrName = invalidRequest("Either provide launch template ID or launch template name in the request.")

func (g *Nodegroup) resolveTemplate(ref TemplateRef) (int, TemplateVersion, error) {
	t := g.LaunchTemplate
	switch {
	case (ref.ID == "") == (ref.Name == ""):
		return 0, TemplateVersion{}, errIDOrName
	case t == nil || cmp.Or(ref.ID, t.ID) != t.ID || cmp.Or(ref.Name, t.Name) != t.Name:
		return 0, TemplateVersion{}, invalidParameter("A node group can only be updated with the launch template that it was created with")
	}
	n, own, err := templateVersion(t, ref.Version)
	switch {
	case err != nil:
	case g.instanceType != "" && own.InstanceType != "":
		err = invalidParameter("You must continue to not specify an instance type within the launch template")
	case g.instanceType == "" && own.InstanceType == "":
		err = invalidParameter("You must continue to specify an instance type within the launch template")
	case (g.AMIType.Family == Custom) != (own.Image != ""):
		err = invalidParameter("A node group cannot switch between a custom AMI and one that EKS chooses")
	}
	return n, own, err
}

// templateVersion looks up a version by its number; "" is the default version.
func templateVersion(t *LaunchTemplate, name string) (int, TemplateVersion, error) {
	n := t.Number(name)
	if n == 0 || strings.HasPrefix(name, "$") {
		return 0, TemplateVersion{}, invalidParameter("Launch template version %s of %s does not exist", name, t.Name)
	}
	return n, t.Versions[n-1], nil
}
