package asg

import (
	"fmt"
	"strings"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/group"
)

// WithRemedy says what to do if Auto Scaling has denied a change to a group on $Latest or $Default.
// It may check at any update of such a group that the caller could launch it, which the roles that resize can't.
// https://docs.aws.amazon.com/autoscaling/ec2/userguide/ec2-auto-scaling-launch-template-permissions.html
func WithRemedy(err error, live group.ASG) error {
	if !cloud.Is(err, "AccessDenied") || !strings.HasPrefix(live.Template.Version, "$") {
		return err
	}
	return fmt.Errorf("%s follows version %s of its launch template, so AWS may want ec2:RunInstances even for a resize; "+
		"if so, point the group at a numbered version: %w", live.Name, live.Template.Version, err)
}
