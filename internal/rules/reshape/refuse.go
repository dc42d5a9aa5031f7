package reshape

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/rollout"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

func reject(t *turn.Turn, name settings.Name, why string) {
	t.Reject(rollout.Topic, settings.Rejection{Parameter: t.Settings.Source(name), Why: why})
}

func needs(right string) string {
	return "this needs the stack parameter " + right + `; expected it to be "true"`
}

// refuse rejects an instance-type or image that can't be applied, before anything is written.
func refuse(t *turn.Turn, name settings.Name, now shape) string {
	why := unreachable(t, name, now)
	if why == "" && (method(t) != rollout.Replace || t.Rights.Replace) {
		why = unsuitable(t, name, now)
	}
	if why != "" {
		reject(t, name, why)
	}
	return why
}

// unreachable says why this group can't take any value of the setting.
func unreachable(t *turn.Turn, name settings.Name, now shape) string {
	isType, how := name == settings.InstanceType, method(t)
	inTemplate := !isType || !now.listed
	switch {
	case !isType && t.Group.AMIType != release.Custom:
		return "EKS chooses this group's AMI; expected release in place of image"
	case how == rollout.Recycle && t.ASG.Template.ID == "":
		return "the group uses a launch configuration, which can't be changed; expected a launch template"
	case how == rollout.Recycle && t.ASG.OwnImages:
		return "the group's mixed-instances policy names images, which win over the launch template's; expected overrides with no ImageId"
	case how == rollout.Recycle && unrecyclable(t) != "":
		return unrecyclable(t)
	case how == rollout.InPlace && !inTemplate:
		return "EKS can change the type in place only if the group's own launch template names it; expected strategy to be replace"
	case how == rollout.Replace && !t.Rights.Replace:
		return "" // CheckReplace names that right
	case !t.Rights.LaunchTemplates && (inTemplate || how == rollout.Recycle):
		return needs("AllowLaunchTemplates")
	case inTemplate && now.launch.Template == (group.Template{}):
		return "the launch template version that the group uses is gone; expected it to exist"
	case isType && inTemplate && len(t.Settings.InstanceTypes) > 1:
		return "the group's launch template names its type; expected just one"
	}
	return ""
}

// unsuitable says why the value would give nodes that can't start.
func unsuitable(t *turn.Turn, name settings.Name, now shape) string {
	if name == settings.Image {
		switch image := t.Image(t.Settings.Image); image.State {
		case "":
			return "there is no such image in this account and Region; expected one that can be launched here"
		case "available":
		default:
			return "the image is " + image.State + "; expected it to be available, and it is taken once it is"
		}
	}
	types := t.Settings.InstanceTypes
	if len(types) == 0 {
		types = now.types
	}
	wanted := architectures(t, now)
	for _, instanceType := range types {
		switch has := t.Architectures(instanceType); {
		case len(has) == 0:
			return fmt.Sprintf("this Region has no instance type %s; expected one that EC2 offers", instanceType)
		case len(wanted) > 0 && !slices.ContainsFunc(has, func(a string) bool { return slices.Contains(wanted, a) }):
			return fmt.Sprintf("%s is %s and the image is %s; expected the same architecture", instanceType, prose.List(has), prose.List(wanted))
		}
	}
	return ""
}

func undrained(t *turn.Turn) string {
	if !t.Settings.Drain {
		return "nodetend would have to move the pods itself; expected drain to be on"
	}
	return t.Settings.CannotRemove()
}

func unrecyclable(t *turn.Turn) string {
	if t.ASG.Varied {
		return "the group's mixed-instances policy picks types by attribute or has templates of its own for some; expected a plain list of types"
	}
	return undrained(t)
}

// CheckReplace holds a change that is to be made with a twin, if the group can't have one.
func CheckReplace(t *turn.Turn, outlook rollout.Outlook) rollout.Outlook {
	if t.Settings.Strategy != settings.StrategyReplace {
		return outlook
	}
	// eksctl makes its groups through CloudFormation.
	owner := cmp.Or(t.Group.Tags["aws:cloudformation:stack-name"], t.Group.Tags["alpha.eksctl.io/nodegroup-name"])
	why := undrained(t)
	switch {
	case t.Group.SelfManaged:
		why = "a self-managed group's nodes are recycled; expected no strategy"
	case !t.Rights.Replace:
		why = needs("AllowReplace")
	case owner != "":
		why = fmt.Sprintf("the group belongs to a CloudFormation stack (%s), which would break; expected a group that no other tool owns", prose.Quote(owner))
	case t.ASG.Operator != "":
		why = fmt.Sprintf("only %s may change the Auto Scaling group; expected another strategy", t.ASG.Operator)
	case t.ASG.Attached:
		why = "the Auto Scaling group is attached to a load balancer or target group, and a twin would get none of its traffic; expected another strategy"
	}
	if why != "" {
		reject(t, settings.Strategy, why)
		if outlook.Next != "" {
			outlook.Hold = cmp.Or(outlook.Hold, why)
		}
	}
	return outlook
}

// CheckSelfManaged says why the asg setting can't be used, or "". named are the groups that
// the name means. A parameter must not reach past its own cluster, and IAM can't see to that.
func CheckSelfManaged(t *turn.Turn, named []group.Live) string {
	if t.Settings.Unreadable(settings.ASG) != "" {
		return "the setting asg can't be read"
	}
	if t.Settings.ASG == "" {
		return ""
	}
	at := slices.IndexFunc(named, func(l group.Live) bool { return l.Nodegroup.SelfManaged })
	switch {
	case !t.Rights.SelfManaged:
		return needs("AllowSelfManaged")
	case at < 0:
		return "there is no such Auto Scaling group; expected the name of one in this Region"
	case len(named) > 1:
		return fmt.Sprintf("%v is also a managed node group; expected a name of its own for this group", t.Ref)
	}
	asg, tag := named[at].ASG, "kubernetes.io/cluster/"+t.Ref.Cluster
	_, tagged := asg.Tags[tag]
	_, managed := asg.Tags[group.NodegroupTag]
	others := slices.DeleteFunc(slices.Clone(t.Claims()), func(name string) bool { return name == t.Ref.Name })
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
		return fmt.Sprintf("it is also the asg of %s; expected one name for each Auto Scaling group", prose.List(others))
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
