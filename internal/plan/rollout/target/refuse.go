package target

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

func needs(right string) string {
	return "this needs the stack parameter " + right + `; expected it to be "true"`
}

// refuse rejects an instance-type or image that can't be applied, before anything is written.
func refuse(in decision.Input, name settings.Name, asked change.Shape, now launching) *condition.Condition {
	why := unreachable(in, name, asked, now)
	if why == "" && (kindFor(in) != change.Replace || in.Rights.Replace) {
		why = unsuitable(in, name, asked, now)
	}
	switch {
	case why == "":
		return nil
	case !asked.Within(askedShape(in.Settings)):
		return condition.ImageUnusable.With("why", why) // A rollback asks for it, and no parameter is at fault.
	}
	return reject(in, name, why)
}

// unreachable says why this group can't take any value of the setting.
func unreachable(in decision.Input, name settings.Name, asked change.Shape, now launching) string {
	isType, how := name == settings.InstanceType, kindFor(in)
	inTemplate := !isType || !now.listed
	switch {
	case !isType && in.Group.AMIType != release.Custom:
		return "image works only on a group with a custom AMI, and EKS chooses this group's; expected release in its place"
	case how == change.Recycle && in.ASG.Template.ID == "":
		return "the group uses a launch configuration, which can't be changed; expected a launch template"
	case how == change.Recycle && in.ASG.OwnImages:
		return "the group's mixed-instances policy names images, which win over the launch template's; expected overrides with no ImageId"
	case how == change.Recycle && unrecyclable(in) != "":
		return unrecyclable(in)
	case how == change.Switch && !inTemplate:
		return "EKS can't change the types that a node group lists; expected a standby with that type, and then a restart"
	case how == change.InPlace && !inTemplate:
		return "EKS can change the type in place only if the group's own launch template names it; expected strategy to be replace"
	case how == change.Replace && !in.Rights.Replace:
		return "" // checkStrategy names that right
	case !in.Rights.LaunchTemplates && (inTemplate || how == change.Recycle):
		return needs("AllowLaunchTemplates")
	case inTemplate && now.launch.Template == (group.Template{}):
		return "the launch template version that the group uses is gone; expected it to exist"
	case isType && inTemplate && len(asked.Types) > 1:
		return "the group's launch template names its type; expected just one"
	}
	return ""
}

// unsuitable says why the value would give nodes that can't start.
func unsuitable(in decision.Input, name settings.Name, asked change.Shape, now launching) string {
	if name == settings.Image {
		switch image := in.Facts.Image(asked.Image); image.State {
		case "":
			return "there is no such image in this account and Region; expected one that can be launched here"
		case "available":
		default:
			return "the image is " + image.State + "; expected it to be available, and it is taken once it is"
		}
	}
	types := asked.Types
	if len(types) == 0 {
		types = now.types
	}
	wanted := architectures(in, asked.Image, now)
	for _, instanceType := range types {
		switch has := in.Facts.Architectures(instanceType); {
		case len(has) == 0:
			return fmt.Sprintf("this Region has no instance type %s; expected one that EC2 offers", instanceType)
		case len(wanted) > 0 && !slices.ContainsFunc(has, func(a string) bool { return slices.Contains(wanted, a) }):
			return fmt.Sprintf("%s is %s and the image is %s; expected the same architecture", instanceType, phrase.List(has), phrase.List(wanted))
		}
	}
	return ""
}

func undrained(in decision.Input) string {
	if !in.Settings.Drain {
		return "nodetend would have to move the pods itself; expected drain to be on"
	}
	return in.Settings.CannotRemove()
}

func unrecyclable(in decision.Input) string {
	if in.ASG.Varied {
		return "the group's mixed-instances policy picks types by attribute or has templates of its own for some; expected a plain list of types"
	}
	return undrained(in)
}

// checkStrategy rejects strategy=replace or pair for a group that can't take it.
func checkStrategy(in decision.Input) *condition.Condition {
	if why := undrained(in); why != "" && kindFor(in) == change.Switch {
		undrained := condition.PairUndrained.With("why", why)
		in.Found(undrained)
		return undrained
	}
	if in.Settings.Strategy != settings.StrategyReplace {
		return nil
	}
	// eksctl makes its groups through CloudFormation.
	owner := cmp.Or(in.Group.Tags["aws:cloudformation:stack-name"], in.Group.Tags["alpha.eksctl.io/nodegroup-name"])
	why := undrained(in)
	switch {
	case in.Group.SelfManaged:
		why = "a self-managed group's nodes are recycled; expected no strategy"
	case !in.Rights.Replace:
		why = needs("AllowReplace")
	case owner != "":
		why = fmt.Sprintf("the group belongs to a CloudFormation stack (%s), which would break; expected a group that no other tool owns",
			phrase.Quote(owner))
	case in.ASG.Operator != "":
		why = fmt.Sprintf("only %s may change the Auto Scaling group; expected another strategy", in.ASG.Operator)
	case in.ASG.Attached:
		why = "the Auto Scaling group is attached to a load balancer or target group, and a new group would get none of its traffic; " +
			"expected another strategy"
	}
	if why != "" {
		return reject(in, settings.Strategy, why)
	}
	return nil
}

// CheckSelfManaged says why the asg setting can't be used, or "". named are the groups that
// the name means. A parameter must not reach past its own cluster, and IAM can't see to that.
func CheckSelfManaged(in decision.Input, named []group.Live) string {
	if in.Settings.Unreadable(settings.ASG) != "" {
		return "the setting asg can't be read"
	}
	if in.Settings.ASG == "" {
		return ""
	}
	at := slices.IndexFunc(named, func(l group.Live) bool { return l.Nodegroup.SelfManaged })
	switch {
	case !in.Rights.SelfManaged:
		return needs("AllowSelfManaged")
	case at < 0:
		return "there is no such Auto Scaling group; expected the name of one in this Region"
	case len(named) > 1:
		return fmt.Sprintf("%v is also a managed node group; expected a name of its own for this group", in.Ref)
	}
	asg, tag := named[at].ASG, "kubernetes.io/cluster/"+in.Ref.Cluster
	_, tagged := asg.Tags[tag]
	_, managed := asg.Tags[group.NodegroupTag]
	others := slices.DeleteFunc(slices.Clone(in.Facts.NamesOfASG(asg.Name)), func(name string) bool { return name == in.Ref.Name })
	switch {
	case !tagged || ownedElsewhere(asg, tag):
		return fmt.Sprintf("it is not this cluster's; expected an Auto Scaling group tagged %s, and for no other cluster", tag)
	case managed:
		return "it belongs to a managed node group; expected the settings under that group's name, with no asg"
	case asg.Weighted:
		return "its sizes count weighted units; expected a group whose sizes count instances"
	case asg.Operator != "":
		return fmt.Sprintf("only %s may change it; expected a group with no operator", asg.Operator)
	case len(others) > 0:
		return fmt.Sprintf("it is also the asg of %s; expected one name for each Auto Scaling group", phrase.List(others))
	case asg.Tags[group.SelfManagedTag] != in.Ref.Cluster:
		return fmt.Sprintf("nodetend may change it only once it is tagged for that; expected the tag %s=%s on the Auto Scaling group",
			group.SelfManagedTag, in.Ref.Cluster)
	}
	return ""
}

// ownedElsewhere keeps two clusters' parameters, and so two leases, from reaching one ASG.
func ownedElsewhere(asg group.ASG, own string) bool {
	for key := range asg.Tags {
		if key != own && strings.HasPrefix(key, "kubernetes.io/cluster/") {
			return true
		}
	}
	return false
}
