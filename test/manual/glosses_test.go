package manual_test

import "github.com/nodetend/nodetend/internal/condition"

// glosses say what a condition is about, where its message is mostly an argument and so tells a reader of the page nothing.
var glosses = map[*condition.Entry]string{
	condition.SettingRejected:        "A parameter has a bad value or a wrong name. The work that depends on it is held.",
	condition.ParametersWithoutGroup: "There are parameters for a group or a cluster that does not exist.",
	condition.NoSuchGroup:            "There are parameters, and no group has their name.",
	condition.Unhealthy:              "EKS reports a health issue, or the group's Auto Scaling group is missing.",
	condition.GroupUnread:            "Reading the group from AWS failed.",
	condition.ReleasePublished:       "AWS has published an AMI release.",
	condition.Stopped:                "A setting such as `paused` keeps the group from starting an update.",
	condition.SettingUnsuitable:      "A setting can be read, but does not suit this group.",
	condition.Unrecyclable:           "nodetend can't recycle this self-managed group as it is set up.",
	condition.LeaderAlarmed:          "An alarm has fired on this build in an earlier stage.",
	condition.StagesUnusable:         "A group in `after` can't serve as an earlier stage.",
	condition.NoReport:               "An earlier stage at another site has no fresh report at the hub.",
	condition.Undrainable:            "The check before an update found that the nodes could not be drained.",
	condition.UpdateFailed:           "An update, recycle or replacement has failed or was abandoned.",
	condition.TryFailed:              "A try at an update has failed, and another will follow.",
	condition.LastTryFailed:          "A try at an update has failed, and no other will follow by itself.",
	condition.ReleaseRefused:         "EKS has refused to update the group to a release.",
	condition.RepairRefused:          "AWS has refused a call that would have put the group's sizes right.",
	condition.UndoPutOff:             "nodetend could not undo a recycle or replacement.",
	condition.UndoNotDrained:         "nodetend could not undo a recycle or replacement, because the new nodes can't be drained.",
	condition.ProtectionLeft:         "nodetend could not remove the scale-in protection that it had set.",
}
