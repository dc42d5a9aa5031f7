package asg

import (
	"fmt"
	"strings"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
)

// WithRemedy says what to do if Auto Scaling has denied a change for a reason that shows in the group.
func WithRemedy(err error, live group.ASG) error {
	if live.Name == "" || !cloud.Is(err, "AccessDenied") {
		return err
	}
	switch {
	case live.Tags[group.NodegroupTag] == "" && live.Tags[group.SelfManagedTag] == "":
		return fmt.Errorf("%s needs the tag %s, with its cluster's name: %w", live.Name, group.SelfManagedTag, err)
	// Any update of such a group may be checked as a launch, which the roles that resize may not make.
	// https://docs.aws.amazon.com/autoscaling/ec2/userguide/ec2-auto-scaling-launch-template-permissions.html
	case strings.HasPrefix(live.Template.Version, "$"):
		return fmt.Errorf("%s follows version %s of its launch template, so AWS may want ec2:RunInstances even for a resize; "+
			"if so, point the group at a numbered version: %w", live.Name, live.Template.Version, err)
	}
	return err
}
